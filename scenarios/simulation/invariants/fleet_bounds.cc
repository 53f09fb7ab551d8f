#include "scenarios/simulation/invariants/cordon_queries.h"
#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/game_server_set_tracker.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

/// The controller may base a write on state that is this old.
constexpr Duration kMaxStaleness = 500ms;

/// Checks the controller's writes against every Fleet spec that it may have been acting on.
class FleetBoundsInvariant final : public Invariant {
 public:
  explicit FleetBoundsInvariant(const InvariantContext& context) : context_(context) {}

  std::string_view name() const override { return "fleet-bounds"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    tracker_.ApplyChange(change);
    if (change.Is(kube::kNodes)) RecordCordon(change);
    if (change.Is(model::kFleets) &&
        (!ChangesOnlyStatus(change) || !change.Keeps({"metadata", "annotations"})))
      RecordFleetSpec(change);
    if (change.Is(model::kGameServerSets)) return AfterSetWrite(change);
    return change.Is(model::kGameServers) ? AfterServerWrite(change) : Result<void>();
  }

 private:
  struct FleetSpecVersion {
    model::Fleet fleet;
    Time replaced_at = Time::max();
  };

  Time now() const { return context_.clock.Now(); }

  void RecordFleetSpec(const fakes::StoreChange& change) {
    std::vector<FleetSpecVersion>& specs = specs_[kube::UidOf(change.object())];
    std::erase_if(specs, [this](const FleetSpecVersion& spec) {
      return spec.replaced_at < now() - kMaxStaleness;
    });
    if (!specs.empty()) specs.back().replaced_at = std::min(specs.back().replaced_at, now());
    const auto fleet = TryDecode(change.after, model::ReadFleet);
    if (fleet && !fleet->meta.deleting) specs.push_back({*fleet});
  }

  void RecordCordon(const fakes::StoreChange& change) {
    if (DecodeOrDefault(change.after, model::ReadNode).cordoned() &&
        !DecodeOrDefault(change.before, model::ReadNode).cordoned())
      last_cordoned_at_[change.key.name] = now();
  }

  /// The Fleet's live servers on nodes that have been cordoned. Each may have a replacement.
  int CountServersOnOnceCordonedNodes(const model::Fleet& fleet) const {
    if (last_cordoned_at_.empty() || !fleet.leaves_cordoned_nodes) return 0;
    int count = 0;
    for (const Json& server : context_.store.In(model::kGameServers, fleet.meta.key.ns)) {
      const model::GameServerSet* set = tracker_.FindSet(SetUidOf(server));
      if (set != nullptr && set->fleet && set->fleet->uid == fleet.meta.uid &&
          !IsFinalState(StateOf(server)) && !kube::IsDeleting(server) &&
          last_cordoned_at_.contains(StringAt(server, {"status", "nodeName"})))
        ++count;
    }
    return count;
  }

  /// Whether the controller must know that the server is to leave its node.
  bool IsMove(const Json& server, const model::GameServerSet& set) {
    const auto cordoned = last_cordoned_at_.find(StringAt(server, {"status", "nodeName"}));
    return cordoned != last_cordoned_at_.end() && cordoned->second < now() - kMaxStaleness &&
           std::ranges::all_of(RecentSpecs(set.fleet->uid), [&](const model::Fleet* fleet) {
             return MustLeaveItsNode(context_.store, server, *fleet);
           });
  }

  /// Empty if the Fleet is being deleted.
  std::vector<const model::Fleet*> RecentSpecs(const std::string& uid) {
    std::vector<const model::Fleet*> recent;
    for (const FleetSpecVersion& spec : specs_[uid]) {
      if (spec.replaced_at >= now() - kMaxStaleness) recent.push_back(&spec.fleet);
    }
    return recent;
  }

  Result<void> AfterSetWrite(const fakes::StoreChange& change) {
    const std::string& uid = kube::UidOf(change.object());
    if (!IsControllerWrite(change)) last_edit_by_others_[uid] = now();
    const model::GameServerSet* set = tracker_.FindSet(uid);
    if (!IsControllerWrite(change) || change.before != nullptr || set == nullptr || !set->fleet)
      return {};
    if (RecentSpecs(set->fleet->uid).empty())
      return Fail("{} gave a set to the deleted Fleet {}", change.user, set->fleet->name);
    for (const model::GameServerSet* other : tracker_.SetsOfFleet(set->fleet->uid)) {
      if (other != set && other->shared_spec.template_hash == set->shared_spec.template_hash)
        return Fail("{} gave {} a second set for one template", change.user, set->fleet->name);
    }
    return {};
  }

  Result<void> AfterServerWrite(const fakes::StoreChange& change) {
    const std::string uid = SetUidOf(change.object());
    const model::GameServerSet* set = tracker_.FindSet(uid);
    const std::string& old_state = StateOf(change.before);
    const bool was_ready_or_in_use =
        old_state == "Ready" || old_state == "Allocated" || old_state == "Reserved";
    if (was_ready_or_in_use && !IsScaleDown(change) &&
        (old_state != StateOf(change.after) || kube::IsDeleting(change.object())))
      recent_state_changes_.push_back(now());
    while (!recent_state_changes_.empty() && recent_state_changes_.front() < now() - kMaxStaleness)
      recent_state_changes_.pop_front();

    if (uid.empty() || !IsControllerWrite(change)) return {};
    Result<void> result = CheckWrite(change, set);
    // Leaders are not fenced, so two of them may each create a missing server, or each remove one.
    if (result ||
        context_.UseExcuseIf(Excuse::kSetEdited,
                             last_edit_by_others_[uid] >= now() - kMaxStaleness) ||
        context_.UseExcuseIf(Excuse::kSecondLeader, context_.may_have_two_leaders()))
      return {};
    return result;
  }

  Result<void> CheckWrite(const fakes::StoreChange& change, const model::GameServerSet* set) {
    if (change.before == nullptr) return CheckCreation(change, set);
    const bool never_allocated =
        StringAt(change.before, {"metadata", "annotations", model::kLastAllocatedAnnotation})
            .empty();
    if (!IsScaleDown(change) || StateOf(change.before) != "Ready" || !never_allocated ||
        set == nullptr || !set->fleet)
      return {};
    if (tracker_.SetsOfFleet(set->fleet->uid).size() < 2 && !IsMove(change.before, *set)) return {};
    return CheckMinimumReady(change, set->fleet->uid);
  }

  Result<void> CheckCreation(const fakes::StoreChange& change, const model::GameServerSet* set) {
    if (set == nullptr || (set->fleet && RecentSpecs(set->fleet->uid).empty()))
      return Fail("{} made {} for an owner that is being deleted", change.user,
                  change.key.ToString());
    std::int64_t maximum = set->fleet ? 0 : set->replicas;
    const std::string fleet_uid = set->fleet.value_or(kube::Owner()).uid;
    const int live =
        (set->fleet ? tracker_.CountsOfFleet(fleet_uid) : tracker_.CountsOfSet(set->meta.uid))
            .live();
    for (const model::Fleet* fleet : RecentSpecs(fleet_uid)) {
      const bool in_rolling_update =
          !fleet->recreate_strategy && tracker_.SetsOfFleet(fleet_uid).size() > 1;
      std::int64_t surge = fleet->max_surge.RoundedUp(fleet->replicas);
      if (!in_rolling_update)
        surge = live > fleet->replicas
                    ? std::min<std::int64_t>(surge, CountServersOnOnceCordonedNodes(*fleet))
                    : 0;
      maximum = std::max(maximum, fleet->replicas + surge);
    }
    if (live <= maximum) return {};
    return Fail("{} made {}, which is server {} of at most {}", change.user, change.key.ToString(),
                live, maximum);
  }

  // Each server that was just allocated, released or lost may have moved the minimum by one.
  Result<void> CheckMinimumReady(const fakes::StoreChange& change, const std::string& fleet_uid) {
    const GameServerSetTracker::ServerCounts counts = tracker_.CountsOfFleet(fleet_uid);
    std::optional<std::int64_t> minimum_ready;
    for (const model::Fleet* fleet : RecentSpecs(fleet_uid)) {
      const std::int64_t wanted_ready =
          fleet->recreate_strategy ? 0 : fleet->replicas - counts.in_use();
      const std::int64_t spec_minimum =
          wanted_ready -
          std::max<std::int64_t>(1, fleet->max_unavailable.RoundedDown(wanted_ready));
      minimum_ready = std::min(spec_minimum, minimum_ready.value_or(spec_minimum));
    }
    if (counts.ready + std::ssize(recent_state_changes_) >= minimum_ready.value_or(0) ||
        context_.UseExcuseIf(Excuse::kWatchesLag, context_.caches_may_lag()))
      return {};
    return Fail("{} shut {} down, which leaves {} Ready below a floor of {}", change.user,
                change.key.ToString(), counts.ready, *minimum_ready);
  }

  InvariantContext context_;
  GameServerSetTracker tracker_;
  std::map<std::string, std::vector<FleetSpecVersion>> specs_;  // By the Fleet's uid.
  std::map<std::string, Time> last_edit_by_others_;             // By the set's uid.
  std::map<std::string, Time> last_cordoned_at_;                // By the node's name.
  std::deque<Time> recent_state_changes_;
};

}  // namespace

std::unique_ptr<Invariant> MakeFleetBoundsInvariant(const InvariantContext& context) {
  return std::make_unique<FleetBoundsInvariant>(context);
}

}  // namespace scrim::scenarios
