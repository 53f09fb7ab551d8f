#include "fleet/set_servers.h"

#include <algorithm>
#include <limits>

namespace scrim::fleet {

using model::GameServerState;

bool IsBusy(const model::GameServer& server) {
  const GameServerState state = server.status.state;
  return !server.meta.deleting &&
         (state == GameServerState::kAllocated || state == GameServerState::kReserved ||
          state == GameServerState::kNone);
}

void SetServers::Sum::Add(std::int64_t its_count, std::int64_t its_capacity, bool allocated,
                          int times) {
  servers += times;
  count += Int128{its_count} * times;
  capacity += Int128{its_capacity} * times;
  if (!allocated) return;
  allocated_count += Int128{its_count} * times;
  allocated_capacity += Int128{its_capacity} * times;
}

model::AggregatedCount SetServers::Sum::Saturated() const {
  const auto saturated = [](Int128 amount) {
    return static_cast<std::int64_t>(
        std::min<Int128>(amount, std::numeric_limits<std::int64_t>::max()));
  };
  return {saturated(count), saturated(capacity), saturated(allocated_count),
          saturated(allocated_capacity)};
}

void SetServers::Update(const model::GameServer& server, int change) {
  const model::GameServerStatus& status = server.status;
  if (server.meta.deleting || status.state == GameServerState::kShutdown) {
    counts_.shutdown += change;
    return;
  }
  ByName* group = IsBusy(server) ? &busy_ : &failed_;
  if (IsIdle(server)) group = &idle_;
  if (change > 0) group->emplace(server.meta.key.name, &server);
  if (change < 0) group->erase(server.meta.key.name);
  if (group == &idle_ && !status.node.empty()) {
    const auto on_node = idle_by_node_.try_emplace(status.node).first;
    if (change > 0) on_node->second.emplace(server.meta.key.name, &server);
    if (change < 0) on_node->second.erase(server.meta.key.name);
    if (on_node->second.empty()) idle_by_node_.erase(on_node);
  }

  const bool ready = status.state == GameServerState::kReady;
  const bool allocated = status.state == GameServerState::kAllocated;
  counts_.replicas += change;
  if (ready) counts_.ready += change;
  if (ready && !WasAllocated(server)) never_allocated_ += change;
  if (status.state == GameServerState::kReserved) counts_.reserved += change;
  if (allocated) counts_.allocated += change;

  const auto add = [&](auto& sums, const std::string& name, std::int64_t count,
                       std::int64_t capacity) {
    const auto sum = sums.try_emplace(name).first;
    sum->second.Add(count, capacity, allocated, change);
    if (sum->second.servers == 0) sums.erase(sum);
  };
  for (const auto& [name, counter] : status.counters)
    add(counters_, name, counter.count, counter.capacity);
  for (const auto& [name, list] : status.lists)
    add(lists_, name, std::ssize(list.values), list.capacity);
  if (!status.players || status.state < GameServerState::kReady || IsFinal(status.state)) return;
  players_.Add(std::ssize(status.players->ids), std::max<std::int64_t>(status.players->capacity, 0),
               /*allocated=*/false, change);
}

const SetServers::ByName& SetServers::IdleOn(const std::string& node) const {
  static const ByName kNone;
  const auto on_node = idle_by_node_.find(node);
  return on_node != idle_by_node_.end() ? on_node->second : kNone;
}

model::ReplicaStatus SetServers::Status() const {
  model::ReplicaStatus status = counts_;
  for (const auto& [name, sum] : counters_) status.counters[name] = sum.Saturated();
  for (const auto& [name, sum] : lists_) status.lists[name] = sum.Saturated();
  if (players_.servers > 0) status.players = players_.Saturated();
  return status;
}

}  // namespace scrim::fleet
