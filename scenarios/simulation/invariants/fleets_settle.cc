#include <array>

#include "model/agones_keys.h"
#include "model/node.h"
#include "scenarios/simulation/invariants/cordon_queries.h"
#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/game_server_set_tracker.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

/// Servers that still fail this long after the last step fail by themselves, not from an injected
/// fault.
constexpr Duration kFaultRecoveryTime = 90s;

/// A set creates no more servers while this many of its servers are not yet Ready.
constexpr int kMaxStartingServers = 5000;

class FleetsSettleInvariant final : public Invariant {
 public:
  FleetsSettleInvariant(const InvariantContext& context, const fakes::ImageScripts& games)
      : context_(context), games_(games) {}

  std::string_view name() const override { return "fleets-settle"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    tracker_.ApplyChange(change);
    if (context_.clock.Now() >= fault_recovery_end_ && IsUnplannedEnd(change))
      sets_losing_servers_.insert(SetUidOf(change.after));
    return {};
  }

  void OnStepsFinished() override {
    fault_recovery_end_ = context_.clock.Now() + kFaultRecoveryTime;
  }

  Result<void> CheckSteadyState() override {
    std::set<std::string> down_nodes;
    for (const auto& [key, node] : context_.store.All(kube::kNodes)) {
      if (!DecodeOrDefault(node, model::ReadNode).ready) down_nodes.insert(key.name);
    }
    ready_on_down_nodes_.clear();
    for (const auto& [key, server] : context_.store.All(model::kGameServers)) {
      if (StateOf(server) == "Ready" && !kube::IsDeleting(server) &&
          down_nodes.contains(StringAt(server, {"status", "nodeName"})))
        ++ready_on_down_nodes_[SetUidOf(server)];
      const model::GameServerSet* set = tracker_.FindSet(SetUidOf(server));
      if (set != nullptr && WillBeReady(server) &&
          !context_.UseExcuseIf(Excuse::kServersCannotStart, PodCannotStart(server, down_nodes)) &&
          !context_.UseExcuseIf(Excuse::kServersKeepEnding,
                                sets_losing_servers_.contains(set->meta.uid)))
        return Fail(
            "gameserverset {} is still starting servers (a long rollout needs an expect that waits "
            "for its end)",
            set->meta.key.ToString());
    }
    for (const auto& [key, object] : context_.store.All(model::kFleets)) {
      const auto fleet = TryDecode(object, model::ReadFleet);
      if (!fleet || fleet->meta.deleting) continue;
      if (const Result<void> result = Check(*fleet); !result)
        return Fail("fleet {} {}", key.ToString(), result.error().message);
    }
    for (const auto& [key, object] : context_.store.All(model::kGameServerSets)) {
      const model::GameServerSet* set = tracker_.FindSet(kube::UidOf(object));
      if (set == nullptr || set->fleet) continue;
      if (const Result<void> result = Check(*set); !result)
        return Fail("gameserverset {} {}", key.ToString(), result.error().message);
    }
    return {};
  }

 private:
  struct CountsWithDownNodes : GameServerSetTracker::ServerCounts {
    int ready_on_down_nodes = 0;
  };

  CountsWithDownNodes CountServers(const std::vector<const model::GameServerSet*>& sets) const {
    CountsWithDownNodes counts;
    for (const model::GameServerSet* set : sets) {
      counts += tracker_.CountsOfSet(set->meta.uid);
      if (const auto found = ready_on_down_nodes_.find(set->meta.uid);
          found != ready_on_down_nodes_.end())
        counts.ready_on_down_nodes += found->second;
    }
    return counts;
  }

  bool WillBeReady(const Json& server) const {
    if (StateOf(server) != "Scheduled") return false;
    const Json& containers = At(server, {"spec", "template", "spec", "containers"});
    return std::ranges::none_of(containers.elements(), [this](const Json& container) {
      const auto game = games_.find(StringAt(container, {"image"}));
      return game != games_.end() &&
             (game->second.never_ready ||
              (game->second.ready_after && game->second.ready_after->most >= 10min));
    });
  }

  /// Whether the game has not started because its Pod has no node that is up, or is held by what
  /// the scenario left out or made fail: an image, a Secret, a ConfigMap or an init container.
  bool PodCannotStart(const Json& server, const std::set<std::string>& down_nodes) const {
    const auto pod = PodOf(context_.store, {kube::KeyOf(server), kube::UidOf(server)});
    if (!pod || pod->game.running) return false;
    if (pod->node.empty() || down_nodes.contains(pod->node)) return true;
    const Json status = At(context_.store.Find(kube::kPods, pod->meta.key), {"status"});
    const auto is_held = [](const Json& container) {
      return container["state"]["waiting"].contains("message");
    };
    return std::ranges::any_of(status["containerStatuses"].elements(), is_held) ||
           std::ranges::any_of(status["initContainerStatuses"].elements(), is_held);
  }

  /// Whether the status reports refused creations, and the scenario can cause such refusals.
  bool IsCreationRefused(const std::string& ns, const std::optional<model::ReplicaStatus>& status,
                         bool restored) const {
    return status && status->failure && status->failure->reason == "FailedCreate" &&
           (restored || !context_.store.In(kube::kQuotas, ns).empty());
  }

  std::optional<model::ReplicaStatus> StatusOf(const model::GameServerSet& set) const {
    return DecodeOrDefault(context_.store.Find(model::kGameServerSets, set.meta.key),
                           model::ReadGameServerSet)
        .status;
  }

  static Result<void> CheckStatus(const std::optional<model::ReplicaStatus>& status,
                                  const CountsWithDownNodes& counts) {
    if (status && status->replicas == counts.status_replicas() &&
        status->ready == counts.ready - counts.ready_on_down_nodes &&
        status->reserved == counts.reserved && status->allocated == counts.allocated)
      return {};
    return Fail("has a status that differs from its {} servers", counts.status_replicas());
  }

  Result<void> CheckSize(int replicas, const CountsWithDownNodes& counts) const {
    if (counts.failed > 0) return Fail("keeps {} broken servers", counts.failed);
    if (counts.live() == std::max(replicas, counts.in_use()) ||
        context_.UseExcuseIf(Excuse::kServersCannotStart, counts.starting == kMaxStartingServers))
      return {};
    return Fail("has {} servers, {} of them in use, for {} replicas", counts.live(),
                counts.in_use(), replicas);
  }

  int CountServersToMove(const model::Fleet& fleet) const {
    return static_cast<int>(std::ranges::count_if(
        context_.store.In(model::kGameServers, fleet.meta.key.ns), [&](const Json& server) {
          const model::GameServerSet* set = tracker_.FindSet(SetUidOf(server));
          return set != nullptr && set->fleet && set->fleet->uid == fleet.meta.uid &&
                 MustLeaveItsNode(context_.store, server, fleet);
        }));
  }

  /// Idle servers stay on a cordoned node only while their replacements cannot start.
  Result<void> CheckSizeAndNodes(const model::Fleet& fleet,
                                 const CountsWithDownNodes& counts) const {
    const int to_move = CountServersToMove(fleet);
    const std::int64_t surge = counts.live() - std::int64_t{fleet.replicas};
    if (to_move == 0 || counts.failed > 0) return CheckSize(fleet.replicas, counts);
    if (context_.UseExcuseIf(Excuse::kServersCannotStart,
                             surge > 0 && surge <= std::min(to_move, counts.starting)))
      return {};
    return Fail("keeps {} idle servers on cordoned nodes, and has {} servers for {} replicas",
                to_move, counts.live(), fleet.replicas);
  }

  /// Returns `result`, or success if it is an error and the excuse applies.
  Result<void> ExcuseErrorIf(Excuse excuse, bool applies, Result<void> result) const {
    return result || context_.UseExcuseIf(excuse, applies) ? Result<void>() : std::move(result);
  }

  Result<void> Check(const model::GameServerSet& set) const {
    const CountsWithDownNodes counts = CountServers({&set});
    const std::optional<model::ReplicaStatus> status = StatusOf(set);
    const Result<void> result = CheckStatus(status, counts).and_then([&] {
      return ExcuseErrorIf(Excuse::kCreationRefused,
                           IsCreationRefused(set.meta.key.ns, status, false),
                           CheckSize(set.replicas, counts));
    });
    return ExcuseErrorIf(Excuse::kServersKeepEnding, sets_losing_servers_.contains(set.meta.uid),
                         result);
  }

  Result<void> Check(const model::Fleet& fleet) const {
    const std::vector<const model::GameServerSet*> sets = tracker_.SetsOfFleet(fleet.meta.uid);
    const CountsWithDownNodes counts = CountServers(sets);
    const Result<void> result = CheckStatus(fleet.status, counts).and_then([&] {
      return ExcuseErrorIf(Excuse::kCreationRefused,
                           IsCreationRefused(fleet.meta.key.ns, fleet.status, sets.empty()),
                           CheckSets(fleet, sets, counts));
    });
    const bool loses_servers = std::ranges::any_of(
        sets, [this](const auto* set) { return sets_losing_servers_.contains(set->meta.uid); });
    return ExcuseErrorIf(Excuse::kServersKeepEnding, loses_servers, result);
  }

  Result<void> CheckSets(const model::Fleet& fleet,
                         const std::vector<const model::GameServerSet*>& sets,
                         const CountsWithDownNodes& counts) const {
    const auto is_current = [&](const auto* set) {
      return set->shared_spec.template_hash == fleet.shared_spec.template_hash;
    };
    if (std::ranges::none_of(sets, is_current)) return Fail("has no set for its template");
    Result<void> result = CheckSizeAndNodes(fleet, counts);
    for (const model::GameServerSet* set : sets) {
      const CountsWithDownNodes set_counts = CountServers({set});
      RETURN_IF_ERROR(CheckStatus(StatusOf(*set), set_counts));
      if (!is_current(set) && (set_counts.live() > set_counts.in_use() ||
                               set_counts.status_replicas() + set_counts.terminating == 0))
        result = Fail("has not drained and deleted its old set {}", set->meta.key.name);
    }
    // A server that is still starting lacks a node or never gets Ready, and may stall a rollout.
    return ExcuseErrorIf(Excuse::kServersCannotStart, counts.starting > 0 && sets.size() > 1,
                         result);
  }

  InvariantContext context_;
  const fakes::ImageScripts& games_;
  GameServerSetTracker tracker_;
  std::map<std::string, int> ready_on_down_nodes_;  // By the set's uid.
  Time fault_recovery_end_ = Time::max();
  std::set<std::string> sets_losing_servers_;  // By uid.
};

}  // namespace

std::unique_ptr<Invariant> MakeFleetsSettleInvariant(const InvariantContext& context,
                                                     const fakes::ImageScripts& games) {
  return std::make_unique<FleetsSettleInvariant>(context, games);
}

}  // namespace scrim::scenarios
