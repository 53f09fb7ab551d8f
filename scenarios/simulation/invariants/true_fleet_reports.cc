#include "model/fleet.h"
#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/game_server_set_tracker.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

/// A rollout is held for no fewer failed servers.
constexpr int kMinFailuresForHold = 3;

class TrueFleetReportsInvariant final : public Invariant {
 public:
  std::string_view name() const override { return "true-fleet-reports"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (change.after == nullptr) return {};
    if (change.Is(model::kFleets)) return AfterFleetWrite(change);
    if (change.Is(model::kGameServerSets)) return AfterSetWrite(change);
    if (!change.Is(model::kGameServers) || change.Keeps({"status", "state"})) return {};
    if (StateOf(change.after) == "Allocated") ++sets_[SetUidOf(change.after)].allocations;
    if (IsUnplannedEnd(change)) ++sets_[SetUidOf(change.after)].unplanned_ends;
    return {};
  }

 private:
  struct SetHistory {
    std::int64_t allocations = 0;
    int unplanned_ends = 0;
    bool failure_was_applied = false;  // By a step, not by the controller.
  };

  struct FleetHistory {
    std::int64_t applied_allocations = 0;  // The highest total that a step has given it.
    std::set<std::string> set_uids;
  };

  Result<void> AfterFleetWrite(const fakes::StoreChange& change) {
    const std::int64_t total = IntegerAt(change.after, {"status", "allocations"});
    if (total == IntegerAt(change.before, {"status", "allocations"})) return {};
    FleetHistory& fleet = fleets_[kube::UidOf(change.after)];
    if (!IsControllerWrite(change)) {
      fleet.applied_allocations = std::max(fleet.applied_allocations, total);
      return {};
    }
    std::int64_t seen = 0;
    for (const std::string& uid : fleet.set_uids) seen += sets_[uid].allocations;
    if (total <= fleet.applied_allocations || total - fleet.applied_allocations <= seen) return {};
    return Fail("{} gave {} a total of {} allocations, after {}", change.user,
                change.key.ToString(), total, fleet.applied_allocations + seen);
  }

  Result<void> AfterSetWrite(const fakes::StoreChange& change) {
    const std::string& uid = kube::UidOf(change.after);
    if (change.Keeps({"metadata", "ownerReferences"}) && change.Keeps({"metadata", "annotations"}))
      return {};
    if (const auto fleet = kube::ControllerOf(change.after, model::kFleets))
      fleets_[fleet->uid].set_uids.insert(uid);
    if (!At(change.after, {"metadata", "annotations"}).contains(model::kFailingAnnotation))
      return {};
    SetHistory& set = sets_[uid];
    if (!IsControllerWrite(change)) set.failure_was_applied = true;
    if (set.failure_was_applied || set.unplanned_ends >= kMinFailuresForHold) return {};
    return Fail("{} held the rollout to {}, of whose servers {} have ended", change.user,
                change.key.ToString(), set.unplanned_ends);
  }

  std::map<std::string, SetHistory> sets_;  // By uid, as is the next.
  std::map<std::string, FleetHistory> fleets_;
};

}  // namespace

std::unique_ptr<Invariant> MakeTrueFleetReportsInvariant() {
  return std::make_unique<TrueFleetReportsInvariant>();
}

}  // namespace scrim::scenarios
