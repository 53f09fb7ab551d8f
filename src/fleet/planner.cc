#include "fleet/planner.h"

#include <span>

#include "fleet/removal_order.h"
#include "fleet/replica_status.h"
#include "fleet/servers_by_state.h"

namespace scrim::fleet {
namespace {

using model::GameServer;

/// How long a new set may be without a Ready server before an old one grows in its place.
constexpr Duration kStallTimeout = 30s;

/// What a set should have.
struct SetTarget {
  ServersByState by_state;
  int replicas = 0;
  int idle = 0;  // How many idle servers it may keep.

  int busy() const { return by_state.busy; }
  const model::GameServerSet& set() const { return *by_state.set_snapshot->set; }

  void SetReplicas(int total) {
    replicas = total;
    idle = std::max(0, total - busy());
  }
};

std::int64_t MaxLiveServers(const model::Fleet& fleet) {
  return fleet.replicas + (fleet.recreate_strategy ? 0 : fleet.max_surge.RoundedUp(fleet.replicas));
}

/// The active set first, if there is one, and then the old ones, the healthiest first.
std::vector<SetTarget> SortedTargets(const FleetSnapshot& snapshot) {
  std::vector<SetTarget> targets;
  targets.reserve(snapshot.sets.size());
  for (const SetSnapshot& set_snapshot : snapshot.sets)
    targets.push_back({GroupByState(set_snapshot, snapshot.now)});
  if (snapshot.fleet == nullptr) return targets;
  std::ranges::sort(targets, {}, [&snapshot](const SetTarget& target) {
    const model::GameServerSet& set = target.set();
    const bool old = set.shared_spec.template_hash != snapshot.fleet->shared_spec.template_hash;
    return std::tuple(old, old ? -target.by_state.healthy() : 0, set.created, set.meta.key.name);
  });
  return targets;
}

bool HasNoStableServer(const model::Fleet& fleet, const ServersByState& active) {
  const bool starts_servers =
      active.live() > 0 || (active.blocked > 0 && active.set_snapshot->set->replicas > 0);
  return !fleet.recreate_strategy && active.healthy() == active.not_yet_stable && starts_servers;
}

/// From when a set that has no Ready or busy server counts as stalled.
Time StallTime(const ServersByState& active) {
  return active.set_snapshot->set->created.value_or(Time()) + kStallTimeout;
}

// Old sets keep the part of MinReadyReplicas that the new set cannot provide yet, and replace those
// servers as they are allocated. So a build that never becomes Ready stalls a rollout, and does not
// empty the Fleet. Without a stall their replicas only fall, so a working build takes over even if
// its servers are allocated at once. A build that keeps crashing after Ready provides no part.
void TargetOldSets(const model::Fleet& fleet, const ServersByState& active, Time now,
                   std::span<SetTarget> old_sets) {
  int busy = active.busy;
  for (const SetTarget& old : old_sets) busy += old.busy();
  int missing = std::max(0, MinReadyReplicas(fleet, busy) - (active.ready - active.not_yet_stable));

  for (SetTarget& old : old_sets) {
    const int room = std::max(old.set().replicas - old.busy(), old.by_state.never_allocated);
    old.idle = std::min({missing, old.by_state.ready, room});
    missing -= old.idle;
  }
  const bool no_stable_server = HasNoStableServer(fleet, active);
  for (SetTarget& old : old_sets) {
    const bool may_grow =
        no_stable_server && now >= StallTime(active) && old.by_state.healthy() > 0;
    const int max_replicas = may_grow ? std::numeric_limits<int>::max() : old.set().replicas;
    const int refill = std::clamp(max_replicas - old.busy() - old.idle, 0, missing);
    old.idle += refill;
    missing -= refill;
    old.replicas =
        old.idle == 0 && !no_stable_server ? 0 : std::min(max_replicas, old.busy() + old.idle);
  }
}

void TargetActiveSet(const model::Fleet& fleet, std::span<const SetTarget> old_sets,
                     SetTarget& active) {
  int wanted = fleet.replicas;
  std::int64_t room = MaxLiveServers(fleet);
  std::int64_t eventual_room = room;  // Once the old sets have reached their targets.
  for (const SetTarget& old : old_sets) {
    wanted -= old.busy();
    room -= std::max(old.by_state.live(), old.replicas);
    eventual_room -= old.busy() + old.idle;
  }
  const std::int64_t kept = std::min<std::int64_t>(eventual_room, active.by_state.occupied());
  room = std::max<std::int64_t>({room, kept, active.by_state.healthy()});
  active.SetReplicas(static_cast<int>(std::clamp<std::int64_t>(wanted, 0, room)));
}

ServerList ServersToShutDown(const SetTarget& target, const model::SharedSpec& shared_spec,
                             const FleetSnapshot& snapshot) {
  const auto kept = static_cast<std::size_t>(target.idle);
  if (target.by_state.idle <= target.idle) return {};
  ServerList idle;
  for (const auto& [name, server] : target.by_state.set_snapshot->servers->idle())
    idle.push_back(server);
  SortForRemoval(shared_spec, *snapshot.loads, idle);
  // Ready servers that were never allocated go last: a rollout's MinReadyReplicas relies on them.
  const SetSnapshot& set_snapshot = *target.by_state.set_snapshot;
  const bool in_rollout = snapshot.sets.size() > 1;
  std::ranges::stable_sort(idle, {}, [&](const GameServer* server) {
    const auto down = set_snapshot.down_nodes.find(server->status.node);
    const bool up = down == set_snapshot.down_nodes.end();
    const bool counts = in_rollout && server->status.state == model::GameServerState::kReady &&
                        (up || snapshot.now < down->second);
    return std::tuple(counts, in_rollout && !WasAllocated(*server), up);
  });
  idle.resize(std::min(idle.size() - kept, kMaxChanges));
  return idle;
}

ServerList OverflowServers(const SetPlan& plan, const ServersByState& by_state,
                           const model::SharedSpec& shared_spec, const NodeLoads& loads) {
  int beyond = plan.status.allocated - plan.replicas;
  if (beyond <= 0 || shared_spec.allocation_overflow == model::MetadataPatch()) return {};
  ServerList unmarked;
  for (const auto& [name, server] : by_state.set_snapshot->servers->busy()) {
    if (server->status.state != model::GameServerState::kAllocated) continue;
    if (shared_spec.allocation_overflow.IsAppliedTo(*server)) {
      --beyond;
    } else {
      unmarked.push_back(server);
    }
  }
  SortForRemoval(shared_spec, loads, unmarked);
  unmarked.resize(std::clamp<int>(beyond, 0, kMaxChanges));
  return unmarked;
}

/// Subtracts the servers that it plans to create from `create_budget`.
SetPlan PlanSet(const FleetSnapshot& snapshot, const SetTarget& target, bool active,
                std::int64_t& create_budget) {
  const ServersByState& by_state = target.by_state;
  const model::SharedSpec& shared_spec =
      active ? snapshot.fleet->shared_spec : target.set().shared_spec;
  SetPlan plan{.set = &target.set(),
               .active = active,
               .replicas = target.replicas,
               .to_shut_down = ServersToShutDown(target, shared_spec, snapshot),
               .on_down_nodes = by_state.on_down_nodes,
               .to_delete = by_state.failed,
               .status = ReplicaStatusOf(*by_state.set_snapshot)};
  plan.on_down_nodes.resize(std::min(plan.on_down_nodes.size(), kMaxChanges));
  std::erase_if(plan.to_shut_down, [&by_state](const GameServer* server) {
    return std::ranges::count(by_state.on_down_nodes, server) > 0;
  });
  plan.to_delete.resize(std::min(plan.to_delete.size(), kMaxChanges));
  plan.overflow = OverflowServers(plan, by_state, shared_spec, *snapshot.loads);
  const int wanted = std::min(target.replicas - by_state.occupied(),
                              kMaxStarting - (by_state.live() - by_state.healthy()));
  plan.create = static_cast<int>(std::clamp<std::int64_t>(wanted, 0, create_budget));
  create_budget -= plan.create;
  if (by_state.healthy() < target.replicas)
    plan.status.failure =
        snapshot.create_failure ? snapshot.create_failure : by_state.set_snapshot->failure;
  return plan;
}

}  // namespace

int MinReadyReplicas(const model::Fleet& fleet, int busy) {
  if (fleet.recreate_strategy) return 0;
  const int full = std::max(0, fleet.replicas - busy);
  return static_cast<int>(
      full - std::clamp<std::int64_t>(
                 std::max<std::int64_t>(1, fleet.max_unavailable.RoundedDown(full)), 0, full));
}

FleetPlan PlanFleet(const FleetSnapshot& snapshot) {
  std::vector<SetTarget> targets = SortedTargets(snapshot);
  const model::Fleet* fleet = snapshot.fleet;
  const bool has_active =
      fleet != nullptr && !targets.empty() &&
      targets[0].set().shared_spec.template_hash == fleet->shared_spec.template_hash;
  FleetPlan plan;
  plan.status.allocations = snapshot.allocations;
  const auto requeue_by = [&plan](Time at) {
    plan.requeue_at = std::min(at, plan.requeue_at.value_or(at));
  };
  for (SetTarget& target : targets) target.SetReplicas(target.set().replicas);
  if (has_active) {
    const ServersByState& active = targets[0].by_state;
    const std::span<SetTarget> old_sets = std::span(targets).subspan(1);
    TargetOldSets(*fleet, active, snapshot.now, old_sets);
    TargetActiveSet(*fleet, old_sets, targets[0]);
    if (HasNoStableServer(*fleet, active) && snapshot.now < StallTime(active))
      requeue_by(StallTime(active));
  } else if (fleet != nullptr) {
    // Until the new set exists, the old sets keep all their servers.
    for (SetTarget& target : targets) target.idle = target.by_state.idle;
    if (snapshot.may_create_set) plan.new_set_replicas = targets.empty() ? fleet->replicas : 0;
    plan.status.failure = snapshot.create_failure;
  }

  std::int64_t create_budget = snapshot.max_server_creations;
  if (fleet != nullptr) {
    std::int64_t room = has_active ? MaxLiveServers(*fleet) : fleet->replicas;
    for (const SetTarget& target : targets) room -= target.by_state.live();
    create_budget = std::clamp<std::int64_t>(room, 0, create_budget);
  }
  for (const SetTarget& target : targets) {
    const bool active = has_active && plan.sets.empty();
    SetPlan& set_plan = plan.sets.emplace_back(PlanSet(snapshot, target, active, create_budget));
    set_plan.remove = fleet != nullptr && !active && set_plan.replicas == 0 &&
                      target.by_state.set_snapshot->servers->empty();
    AddToFleetStatus(set_plan.status, plan.status);
    if (target.by_state.changes_at) requeue_by(*target.by_state.changes_at);
  }
  return plan;
}

}  // namespace scrim::fleet
