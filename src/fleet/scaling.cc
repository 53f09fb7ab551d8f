#include "fleet/scaling.h"

#include "fleet/headcount.h"
#include "fleet/removal_order.h"

namespace scrim::fleet {
namespace {

using model::ScalingPolicy;

/// Wide enough for sums and percentages of 64-bit amounts.
__extension__ using Wide = __int128;

Wide DividedUp(Wide amount, Wide divisor) { return (amount + divisor - 1) / divisor; }

/// A percentage is of the whole, which is what is in use and the buffer.
Wide BufferFor(const model::Share& buffer, Wide in_use) {
  return buffer.percent ? DividedUp(in_use * 100, 100 - buffer.value) - in_use : buffer.value;
}

int AsReplicas(Wide count, int least) {
  return static_cast<int>(std::clamp<Wide>(count, least, std::numeric_limits<int>::max()));
}

/// The policy's counter or list, as a counter.
std::optional<model::CounterState> Measure(const ScalingPolicy& policy,
                                           const model::Counters& counters,
                                           const model::Lists& lists) {
  if (policy.type == ScalingPolicy::Type::kCounter) {
    const auto counter = counters.find(policy.key);
    return counter == counters.end() ? std::nullopt : std::optional(counter->second);
  }
  const auto list = lists.find(policy.key);
  if (list == lists.end()) return std::nullopt;
  return model::CounterState{std::ssize(list->second.values), list->second.capacity};
}

/// The live servers, and what they hold.
struct Stock {
  Wide servers = 0;
  Wide capacity = 0;
  Wide free = 0;

  void Add(const model::CounterState& each, Wide times) {
    servers += times;
    capacity += each.capacity * times;
    free += (each.capacity - each.count) * times;
  }
};

Result<Desire> ByCapacity(const ScalingPolicy& policy, const Family& family) {
  const model::Blueprint& blueprint = family.fleet->blueprint;
  const std::string subject =
      fmt::format("{} {}", Lowercase(model::kPolicyNames[static_cast<std::size_t>(policy.type)]),
                  Quote(policy.key));
  const std::optional<model::CounterState> fresh =
      Measure(policy, blueprint.counters, blueprint.lists);
  if (!fresh) return Fail("the Fleet's template has no {}", subject);
  if (fresh->count >= fresh->capacity) return Fail("a new server has no room in its {}", subject);

  std::set<std::string> old_sets;
  for (const Member& member : family.members) {
    if (member.set->blueprint.server_id != blueprint.server_id)
      old_sets.insert(member.set->meta.uid);
  }
  // An idle server of an old template is about to be replaced by a new one.
  const auto held_by = [&](const model::GameServer& server) {
    if (IsIdle(server) && old_sets.contains(server.set_uid)) return *fresh;
    return Measure(policy, server.status.counters, server.status.lists)
        .value_or(model::CounterState());
  };

  Stock stock;
  Wide in_use = 0;
  Servers idle;
  for (const Member& member : family.members) {
    for (const model::GameServer* server : member.servers) {
      if (server->Ended()) continue;
      stock.Add(held_by(*server), 1);
      if (server->status.state == model::State::kAllocated) in_use += held_by(*server).count;
      if (IsIdle(*server)) idle.push_back(server);
    }
  }
  const Wide buffer = BufferFor(policy.buffer, in_use);
  const Wide for_buffer =
      DividedUp(std::max<Wide>(buffer - stock.free, 0), fresh->capacity - fresh->count);
  const Wide for_least =
      DividedUp(std::max<Wide>(policy.least - stock.capacity, 0), fresh->capacity);
  const Wide fitting = std::max<Wide>(policy.most - stock.capacity, 0) / fresh->capacity;
  // Where no number of servers fits both bounds, the lower one wins, so that the answer holds
  // still.
  if (const Wide more = std::max(std::min(for_buffer, fitting), for_least); more > 0)
    return Desire{AsReplicas(stock.servers + more, 1), more != for_buffer};

  SortForRemoval(blueprint, *family.loads, idle);
  bool limited = for_buffer > 0;
  for (const model::GameServer* server : idle) {
    Stock smaller = stock;
    smaller.Add(held_by(*server), -1);
    const bool spare = smaller.free >= buffer;
    if (!spare && stock.capacity <= policy.most) break;
    limited = limited || !spare || smaller.capacity < policy.least;
    if (smaller.capacity < policy.least) break;
    stock = smaller;
  }
  return Desire{AsReplicas(stock.servers, 1), limited};
}

}  // namespace

Result<Desire> DesiredReplicas(const ScalingPolicy& policy, const Family& family) {
  if (policy.type != ScalingPolicy::Type::kBuffer) return ByCapacity(policy, family);
  Wide allocated = 0;
  for (const Member& member : family.members) allocated += CountHeads(member).allocated;
  const Wide wanted = allocated + BufferFor(policy.buffer, allocated);
  const Wide allowed = std::clamp<Wide>(wanted, policy.least, policy.most);
  return Desire{AsReplicas(allowed, 0), allowed != wanted};
}

}  // namespace scrim::fleet
