#include "model/fleet.h"
#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

class StuckCheck final : public Invariant {
 public:
  explicit StuckCheck(const Scene& scene) : scene_(scene), store_(scene.store) {}

  std::string_view name() const override { return "nothing-stuck"; }

  Result<void> AtRest() override {
    for (const auto& [key, object] : store_.All(model::kGameServers)) {
      const auto server = Typed(object, model::ReadGameServer);
      const char* obstacle = server ? Obstacle(*server) : nullptr;
      if (obstacle != nullptr &&
          !scene_.Excuses(Excuse::kServersKeepEnding, IsLateReplacement(*server)))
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
        if (kube::IsDeleting(*object) &&
            !scene_.Excuses(Excuse::kForeignFinalizer, IsHeld(*object)))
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
        held_by_others_[kube::UidOf(*change.after)] = change.after;
    }
    return {};
  }

  void OnLastStep() override { last_step_ = scene_.clock.Now(); }

 private:
  /// Where servers keep ending, one is always on its way in or out. It is stuck only if it lasts.
  bool IsLateReplacement(const model::GameServer& server) const {
    const Time since = server.deleted.value_or(server.created.value_or(Time()));
    return !server.set_uid.empty() && since > last_step_ + 3min &&
           scene_.clock.Now() < since + 2min;
  }

  /// Whether another's finalizer holds the object, or something that is in it or that it owns.
  bool IsHeld(const Json& object) const {
    const bool is_namespace = StringAt(object, {"kind"}) == "Namespace";
    return std::ranges::any_of(held_by_others_, [&](const auto& entry) {
      return (is_namespace && kube::KeyOf(*entry.second).ns == kube::KeyOf(object).name) ||
             BelongsTo(*entry.second, kube::UidOf(object), 4);
    });
  }

  bool BelongsTo(const Json& object, const std::string& uid, int depth) const {
    if (kube::UidOf(object) == uid) return true;
    for (const kube::Owner& owner : kube::OwnersOf(object)) {
      for (const kube::Resource& resource :
           {model::kGameServers, model::kGameServerSets, model::kFleets}) {
        const kube::ObjectPtr found = store_.Find(resource, {kube::KeyOf(object).ns, owner.name});
        if (depth > 0 && found != nullptr && kube::UidOf(*found) == owner.uid &&
            BelongsTo(*found, uid, depth - 1))
          return true;
      }
    }
    return false;
  }

  /// Null if the server may stay as it is.
  const char* Obstacle(const model::GameServer& server) const {
    using model::State;
    const State state = server.status.state;
    const std::optional<model::GamePod> pod = PodOf(store_, server.meta);
    if (server.meta.deleting) {
      const bool ours = std::ranges::any_of(server.finalizers, [](const std::string& name) {
        return name.starts_with("agones.dev");
      });
      if (!ours ||
          scene_.Excuses(Excuse::kForeignFinalizer, pod && held_by_others_.contains(pod->meta.uid)))
        return nullptr;
      return " and still being deleted";
    }
    if (state == State::kShutdown || state <= State::kCreating) return " for good";
    if (IsFinal(state) || server.DevAddress()) return nullptr;
    if (!pod || pod->evicted || model::IsFinished(pod->phase)) return ", though its Pod has ended";
    const auto node = Typed(store_.Find(kube::kNodes, {.name = pod->node}), model::ReadNode);
    const bool can_go_on = node && node->PublicAddress() && pod->game.running;
    return can_go_on && (state == State::kStarting || state == State::kRequestReady)
               ? ", though its Pod runs"
               : nullptr;
  }

  Scene scene_;
  const fakes::ObjectStore& store_;
  Time last_step_;
  fakes::Recent<std::string> gone_;
  /// By uid: the objects with a finalizer that nobody here removes.
  std::map<std::string, kube::ObjectPtr> held_by_others_;
};

}  // namespace

std::unique_ptr<Invariant> NothingStuck(const Scene& scene) {
  return std::make_unique<StuckCheck>(scene);
}

}  // namespace scrim::scenarios
