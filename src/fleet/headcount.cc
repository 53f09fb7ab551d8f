#include "fleet/headcount.h"

namespace scrim::fleet {
namespace {

using model::State;

void Add(const model::Sum& part, model::Sum& sum) {
  sum = {CappedSum(sum.count, part.count), CappedSum(sum.capacity, part.capacity),
         CappedSum(sum.allocated_count, part.allocated_count),
         CappedSum(sum.allocated_capacity, part.allocated_capacity)};
}

void AddAmounts(const model::GameServerStatus& server, model::Headcount& heads) {
  const auto part = [&server](std::int64_t count, std::int64_t capacity) {
    return server.state == State::kAllocated ? model::Sum{count, capacity, count, capacity}
                                             : model::Sum{count, capacity};
  };
  for (const auto& [name, counter] : server.counters)
    Add(part(counter.count, counter.capacity), heads.counters[name]);
  for (const auto& [name, list] : server.lists)
    Add(part(std::ssize(list.values), list.capacity), heads.lists[name]);
  if (!server.players || server.state < State::kReady || IsFinal(server.state)) return;
  if (!heads.players) heads.players.emplace();
  Add({std::ssize(server.players->ids), std::max<std::int64_t>(server.players->capacity, 0)},
      *heads.players);
}

}  // namespace

std::int64_t CappedSum(std::int64_t one, std::int64_t other) {
  return one + std::min(other, std::numeric_limits<std::int64_t>::max() - one);
}

model::Headcount CountHeads(const Member& member) {
  model::Headcount heads;
  for (const auto& [name, counter] : member.set->blueprint.counters) heads.counters[name];
  for (const auto& [name, list] : member.set->blueprint.lists) heads.lists[name];
  for (const model::GameServer* server : member.servers) {
    const State state = server->status.state;
    if (server->meta.deleting || state == State::kShutdown) {
      ++heads.shutdown;
      continue;
    }
    ++heads.replicas;
    heads.ready +=
        state == State::kReady && !member.down_nodes.contains(server->status.node) ? 1 : 0;
    heads.reserved += state == State::kReserved ? 1 : 0;
    heads.allocated += state == State::kAllocated ? 1 : 0;
    AddAmounts(server->status, heads);
  }
  return heads;
}

void AddHeads(const model::Headcount& set, model::Headcount& fleet) {
  fleet.replicas += set.replicas;
  fleet.ready += set.ready;
  fleet.reserved += set.reserved;
  fleet.allocated += set.allocated;
  for (const auto& [name, sum] : set.counters) Add(sum, fleet.counters[name]);
  for (const auto& [name, sum] : set.lists) Add(sum, fleet.lists[name]);
  if (set.players) Add(*set.players, fleet.players ? *fleet.players : fleet.players.emplace());
  if (!fleet.trouble) fleet.trouble = set.trouble;
}

}  // namespace scrim::fleet
