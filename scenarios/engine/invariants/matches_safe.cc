#include "gameserver/decide.h"
#include "model/fleet.h"
#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

/// A node that lacks an address for no longer than this has not failed.
constexpr Duration kShortGap = 1min;

bool InUse(const kube::ObjectPtr& server) {
  return (StateOf(server) == "Allocated" || StateOf(server) == "Reserved") &&
         !kube::IsDeleting(*server);
}

class MatchCheck final : public Invariant {
 public:
  explicit MatchCheck(const Scene& scene) : clock_(scene.clock), store_(scene.store) {}

  std::string_view name() const override { return "matches-safe"; }

  Result<void> AfterWrite(const fakes::Change& change) override {
    if (change.Is(kube::kNodes) && change.before != nullptr) {
      for (const Json& entry : At(*change.before, {"status", "addresses"}))
        last_held_[StringAt(entry, {"address"})] = clock_.Now();
    }
    if (!ByController(change) || change.before == nullptr) return {};
    const bool deletes = change.after == nullptr || kube::IsDeleting(*change.after);
    if (change.Is(kube::kPods) && deletes && InUse(store_.Find(model::kGameServers, change.key)))
      return Fail("{} deleted the Pod of {}, which is in use", change.user, change.key.ToString());
    if (change.Is(model::kGameServerSets) && deletes) {
      for (const auto& [key, server] : store_.All(model::kGameServers)) {
        const auto set = kube::ControllerOf(*server, model::kGameServerSets);
        if (InUse(server) && set && set->uid == kube::UidOf(*change.before))
          return Fail("{} deleted the set of {}, which is in use", change.user, key.ToString());
      }
    }
    if (!change.Is(model::kGameServers) || !InUse(change.before) ||
        (!deletes && InUse(change.after)))
      return {};
    if (!deletes && !IsDismissal(change) &&
        IsBroken(Typed(change.before, model::ReadGameServer).value_or(model::GameServer())))
      return {};
    return Fail("{} ended {}, which was {} and whose Pod and node are sound", change.user,
                change.key.ToString(), StateOf(change.before));
  }

 private:
  bool IsBroken(const model::GameServer& server) const {
    const std::optional<model::GamePod> pod = PodOf(store_, server.meta);
    if (!pod || pod->meta.deleting || pod->evicted || model::IsFinished(pod->phase) ||
        !pod->game.running)
      return true;
    const std::string ready_id = ValueOf(server.annotations, model::kReadyContainerAnnotation);
    if ((!ready_id.empty() && ready_id != pod->game.container_id) ||
        pod->node != server.status.node)
      return true;
    const auto node = Typed(store_.Find(kube::kNodes, {.name = pod->node}), model::ReadNode);
    const auto held = last_held_.find(server.status.address);
    return node && gameserver::LacksAddress(server, &*node) &&
           (held == last_held_.end() || clock_.Now() - held->second > kShortGap);
  }

  const Runtime& clock_;
  std::map<std::string, Time> last_held_;  // When a node last had each address.
  const fakes::ObjectStore& store_;
};

}  // namespace

std::unique_ptr<Invariant> MatchesSafe(const Scene& scene) {
  return std::make_unique<MatchCheck>(scene);
}

}  // namespace scrim::scenarios
