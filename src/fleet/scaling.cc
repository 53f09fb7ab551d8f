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

/// What the policy counts on the servers of one family.
class Inventory {
 public:
  /// `fresh` is what a new server has.
  Inventory(const ScalingPolicy& policy, const Family& family, model::CounterState fresh)
      : policy_(policy), fresh_(fresh) {
    for (const Member& member : family.members) {
      const bool old = member.set->blueprint.server_id != family.fleet->blueprint.server_id;
      for (const model::GameServer* server : member.servers) Take(*server, old);
    }
    SortForRemoval(family.fleet->blueprint, *family.loads, idle_);
  }

  Desire Weigh() const {
    const Wide buffer = BufferFor(policy_.buffer, in_use_);
    const Wide for_buffer =
        DividedUp(std::max<Wide>(buffer - stock_.free, 0), fresh_.capacity - fresh_.count);
    const Wide for_least =
        DividedUp(std::max<Wide>(policy_.least - stock_.capacity, 0), fresh_.capacity);
    const Wide fitting = std::max<Wide>(policy_.most - stock_.capacity, 0) / fresh_.capacity;
    // Where no number of servers fits both bounds, the lower one wins, so that the answer holds
    // still.
    if (const Wide more = std::max(std::min(for_buffer, fitting), for_least); more > 0)
      return {AsReplicas(stock_.servers + more, 1), more != for_buffer};

    Stock stock = stock_;
    bool limited = for_buffer > 0;
    for (const model::GameServer* server : idle_) {
      Stock smaller = stock;
      smaller.Add(held_.at(server->meta.uid), -1);
      const bool spare = smaller.free >= buffer;
      if (!spare && stock.capacity <= policy_.most) break;
      limited = limited || !spare || smaller.capacity < policy_.least;
      if (smaller.capacity < policy_.least) break;
      stock = smaller;
    }
    return {AsReplicas(stock.servers, 1), limited};
  }

 private:
  void Take(const model::GameServer& server, bool old) {
    if (server.Ended()) return;
    // An idle server of an old template is about to be replaced by a new one.
    const model::CounterState held =
        old && IsIdle(server) ? fresh_
                              : Measure(policy_, server.status.counters, server.status.lists)
                                    .value_or(model::CounterState());
    stock_.Add(held, 1);
    if (server.status.state == model::State::kAllocated) in_use_ += held.count;
    if (!IsIdle(server)) return;
    idle_.push_back(&server);
    held_[server.meta.uid] = held;
  }

  const ScalingPolicy& policy_;
  model::CounterState fresh_;
  Stock stock_;
  Wide in_use_ = 0;
  Servers idle_;
  std::map<std::string, model::CounterState> held_;  // By each of those.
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
  return Inventory(policy, family, *fresh).Weigh();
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
