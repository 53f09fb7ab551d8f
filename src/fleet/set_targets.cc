#include "fleet/set_targets.h"

#include "fleet/cordoned_nodes.h"
#include "fleet/fallback.h"
#include "fleet/replica_status.h"

namespace scrim::fleet {
namespace {

/// How long a new set may be without a Ready server before an old one grows in its place.
constexpr Duration kStallTimeout = 30s;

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

/// A tenth of the servers that should be Ready, within the surge, show whether a build still fails.
void KeepServersForTrial(const model::Fleet& fleet, int busy, SetTarget& target) {
  const int servers = static_cast<int>(std::min<std::int64_t>(
      std::max(1, (fleet.replicas - busy) / 10), fleet.max_surge.RoundedUp(fleet.replicas)));
  target.replicas = std::max(target.replicas, servers);
  target.idle = std::max(target.idle, servers - target.busy());
}

void FindServersToMove(const FleetSnapshot& snapshot, SetTarget& target) {
  target.to_move = ServersToMove(snapshot, target.set_snapshot());
  if (target.to_move.empty()) return;
  int ready_elsewhere = ReplicaStatusOf(target.set_snapshot()).ready;
  for (const model::GameServer* server : target.to_move)
    ready_elsewhere -= server->status.state == model::GameServerState::kReady ? 1 : 0;
  target.not_replaced =
      std::clamp(target.idle - ready_elsewhere, 0, static_cast<int>(target.to_move.size()));
}

/// What a rollout leaves of the surge. A Fleet with the strategy Recreate has the default one.
std::int64_t UnusedSurge(const model::Fleet& fleet, const SetTarget& first,
                         std::span<const SetTarget> others) {
  std::int64_t room = fleet.replicas + fleet.max_surge.RoundedUp(fleet.replicas) - first.replicas;
  for (const SetTarget& other : others) room -= std::max(other.by_state.live(), other.replicas);
  return room;
}

}  // namespace

std::int64_t MaxLiveServers(const model::Fleet& fleet) {
  return fleet.replicas + (fleet.recreate_strategy ? 0 : fleet.max_surge.RoundedUp(fleet.replicas));
}

int MinReadyReplicas(const model::Fleet& fleet, int busy) {
  if (fleet.recreate_strategy) return 0;
  const int full = std::max(0, fleet.replicas - busy);
  return static_cast<int>(
      full - std::clamp<std::int64_t>(
                 std::max<std::int64_t>(1, fleet.max_unavailable.RoundedDown(full)), 0, full));
}

std::vector<SetTarget> SortedTargets(const FleetSnapshot& snapshot) {
  std::vector<SetTarget> targets;
  targets.reserve(snapshot.sets.size());
  for (const SetSnapshot& set_snapshot : snapshot.sets) {
    targets.push_back({GroupByState(set_snapshot, snapshot.now)});
    targets.back().SetReplicas(set_snapshot.set->replicas);
  }
  if (snapshot.fleet == nullptr) return targets;
  std::ranges::sort(targets, {}, [&snapshot](const SetTarget& target) {
    const model::GameServerSet& set = target.set();
    const bool old = set.shared_spec.template_hash != snapshot.fleet->shared_spec.template_hash;
    return std::tuple(old, old && IsFailing(target.set_snapshot()),
                      old ? -target.by_state.healthy() : 0, set.created, set.meta.key.name);
  });
  return targets;
}

std::optional<Time> DivideReplicas(const FleetSnapshot& snapshot, std::span<SetTarget> targets,
                                   const model::GameServerSet* on_trial) {
  const model::Fleet& fleet = *snapshot.fleet;
  SetTarget& first = targets.front();
  const std::span<SetTarget> others = targets.subspan(1);
  TargetOldSets(fleet, first.by_state, snapshot.now, others);
  int busy = 0;
  for (const SetTarget& target : targets) busy += target.busy();
  for (SetTarget& other : others) {
    if (&other.set() == on_trial) KeepServersForTrial(fleet, busy, other);
  }
  TargetActiveSet(fleet, others, first);

  for (SetTarget& target : targets) FindServersToMove(snapshot, target);
  first.surge = static_cast<int>(
      std::clamp<std::int64_t>(UnusedSurge(fleet, first, others), 0, first.not_replaced));
  if (HasNoStableServer(fleet, first.by_state) && snapshot.now < StallTime(first.by_state))
    return StallTime(first.by_state);
  return std::nullopt;
}

}  // namespace scrim::fleet
