#include "fleet/replica_status.h"

namespace scrim::fleet {
namespace {

using model::GameServerState;

void Add(const model::AggregatedCount& part, model::AggregatedCount& sum) {
  sum = {SaturatingAdd(sum.count, part.count), SaturatingAdd(sum.capacity, part.capacity),
         SaturatingAdd(sum.allocated_count, part.allocated_count),
         SaturatingAdd(sum.allocated_capacity, part.allocated_capacity)};
}

}  // namespace

std::int64_t SaturatingAdd(std::int64_t one, std::int64_t other) {
  return one + std::min(other, std::numeric_limits<std::int64_t>::max() - one);
}

model::ReplicaStatus ReplicaStatusOf(const SetSnapshot& set_snapshot) {
  model::ReplicaStatus status = set_snapshot.servers->Status();
  for (const auto& [name, counter] : set_snapshot.set->shared_spec.counters) status.counters[name];
  for (const auto& [name, list] : set_snapshot.set->shared_spec.lists) status.lists[name];
  if (set_snapshot.down_nodes.empty()) return status;
  for (const auto& [name, server] : set_snapshot.servers->idle()) {
    if (server->status.state == GameServerState::kReady &&
        set_snapshot.down_nodes.contains(server->status.node))
      --status.ready;
  }
  return status;
}

void AddToFleetStatus(const model::ReplicaStatus& set, model::ReplicaStatus& fleet) {
  fleet.replicas += set.replicas;
  fleet.ready += set.ready;
  fleet.reserved += set.reserved;
  fleet.allocated += set.allocated;
  for (const auto& [name, sum] : set.counters) Add(sum, fleet.counters[name]);
  for (const auto& [name, sum] : set.lists) Add(sum, fleet.lists[name]);
  if (set.players && !fleet.players) fleet.players.emplace();
  if (set.players) Add(*set.players, *fleet.players);
  if (!fleet.failure) fleet.failure = set.failure;
}

}  // namespace scrim::fleet
