#include "model/fleet.h"
#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

class StuckCheck final : public Invariant {
 public:
  explicit StuckCheck(const fakes::ObjectStore& store) : store_(store) {}

  std::string_view name() const override { return "nothing-stuck"; }

  Result<void> AtRest() override {
    for (const auto& [key, object] : store_.All(model::kGameServers)) {
      const auto server = Typed(object, model::ReadGameServer);
      if (const char* obstacle = server ? Obstacle(*server) : nullptr)
        return Fail("gameserver {} is {}{}", key.ToString(), NameOf(server->status.state),
                    obstacle);
    }
    for (const auto& [key, object] : store_.All(kube::kPods)) {
      const std::string owner =
          Typed(object, model::ReadGamePod).value_or(model::GamePod()).owner_uid;
      if (gone_.Has(owner) && !kube::IsDeleting(*object))
        return Fail("pod {} outlives its GameServer", key.ToString());
    }
    for (const kube::Resource& resource :
         {model::kFleets, model::kGameServerSets, kube::kNamespaces}) {
      for (const auto& [key, object] : store_.All(resource)) {
        if (kube::IsDeleting(*object) && held_by_others_.empty())
          return Fail("{} {} is still being deleted", Lowercase(resource.kind), key.ToString());
      }
    }
    return {};
  }

  Result<void> AfterWrite(const fakes::Change& change) override {
    if (change.Is(model::kGameServers) && change.after == nullptr)
      gone_.Add(kube::UidOf(*change.before));
    held_by_others_.erase(kube::UidOf(change.object()));
    if (change.after == nullptr) return {};
    for (const Json& name : At(*change.after, {"metadata", "finalizers"})) {
      if (name != "orphan" && name != "foregroundDeletion" &&
          !StringAt(name, {}).starts_with("agones.dev"))
        held_by_others_.insert(kube::UidOf(*change.after));
    }
    return {};
  }

 private:
  /// Null if the server may stay as it is.
  const char* Obstacle(const model::GameServer& server) const {
    using model::State;
    const State state = server.status.state;
    const std::optional<model::GamePod> pod = PodOf(store_, server.meta);
    if (server.meta.deleting) {
      const bool ours = std::ranges::any_of(server.finalizers, [](const std::string& name) {
        return name.starts_with("agones.dev");
      });
      const bool pod_is_held =
          pod && !At(*store_.Find(kube::kPods, pod->meta.key), {"metadata", "finalizers"}).empty();
      return ours && !pod_is_held ? " and still being deleted" : nullptr;
    }
    if (state == State::kNone && pod) return nullptr;
    if (state == State::kShutdown || state <= State::kCreating) return " for good";
    if (IsFinal(state) || server.DevAddress()) return nullptr;
    if (!pod || pod->evicted || model::IsFinished(pod->phase)) return ", though its Pod has ended";
    const auto node = Typed(store_.Find(kube::kNodes, {.name = pod->node}), model::ReadNode);
    const bool can_go_on = node && node->PublicAddress() && pod->game.running;
    return can_go_on && (state == State::kStarting || state == State::kRequestReady)
               ? ", though its Pod runs"
               : nullptr;
  }

  const fakes::ObjectStore& store_;
  fakes::Recent<std::string> gone_;
  std::set<std::string> held_by_others_;  // Objects with a finalizer that nobody here removes.
};

}  // namespace

std::unique_ptr<Invariant> NothingStuck(const Scene& scene) {
  return std::make_unique<StuckCheck>(scene.store);
}

}  // namespace scrim::scenarios
