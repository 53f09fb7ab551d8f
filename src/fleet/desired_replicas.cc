#include "fleet/desired_replicas.h"

#include "fleet/removal_order.h"
#include "fleet/replica_status.h"

namespace scrim::fleet {
namespace {

using model::ScalingPolicy;

/// Wide enough for sums and percentages of 64-bit amounts.
__extension__ using Int128 = __int128;

Int128 DividedUp(Int128 amount, Int128 divisor) { return (amount + divisor - 1) / divisor; }

/// A percentage refers to the total: the amount in use plus the buffer.
Int128 BufferFor(const model::IntOrPercent& buffer, Int128 in_use) {
  return buffer.percent ? DividedUp(in_use * 100, 100 - buffer.value) - in_use : buffer.value;
}

int AsReplicas(Int128 count, int min_replicas) {
  return static_cast<int>(std::clamp<Int128>(count, min_replicas, std::numeric_limits<int>::max()));
}

/// The policy's counter or list, as a counter.
std::optional<model::CounterState> CounterOf(const ScalingPolicy& policy,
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

/// Totals over the live servers.
struct CapacityTotals {
  Int128 servers = 0;
  Int128 capacity = 0;
  Int128 free = 0;

  void Add(const model::CounterState& each, Int128 times) {
    servers += times;
    capacity += each.capacity * times;
    free += (each.capacity - each.count) * times;
  }
};

/// Computes the replicas for a Counter or List policy from the servers of one Fleet.
class CapacityScaler {
 public:
  /// `initial` is the counter of a new server.
  CapacityScaler(const ScalingPolicy& policy, const FleetSnapshot& snapshot,
                 model::CounterState initial)
      : policy_(policy), initial_(initial) {
    for (const SetSnapshot& set_snapshot : snapshot.sets) {
      const bool old =
          set_snapshot.set->shared_spec.template_hash != snapshot.fleet->shared_spec.template_hash;
      for (const auto& [name, server] : set_snapshot.servers->busy()) AddServer(*server, old);
      for (const auto& [name, server] : set_snapshot.servers->idle()) AddServer(*server, old);
    }
    SortForRemoval(snapshot.fleet->shared_spec, *snapshot.loads, idle_);
  }

  Recommendation Recommend() const {
    const Int128 buffer = BufferFor(policy_.buffer, in_use_);
    const Int128 for_buffer =
        DividedUp(std::max<Int128>(buffer - totals_.free, 0), initial_.capacity - initial_.count);
    const Int128 for_min =
        DividedUp(std::max<Int128>(policy_.min - totals_.capacity, 0), initial_.capacity);
    const Int128 fitting = std::max<Int128>(policy_.max - totals_.capacity, 0) / initial_.capacity;
    // If no number of servers fits both bounds, the minimum wins, so that the result is stable.
    if (const Int128 more = std::max(std::min(for_buffer, fitting), for_min); more > 0)
      return {AsReplicas(totals_.servers + more, 1), more != for_buffer};

    CapacityTotals totals = totals_;
    bool limited = for_buffer > 0;
    for (const model::GameServer* server : idle_) {
      CapacityTotals smaller = totals;
      smaller.Add(counters_.at(server->meta.uid), -1);
      const bool spare = smaller.free >= buffer;
      const bool above_max = totals.capacity > policy_.max;
      limited = limited || (!spare && above_max);
      // As in Agones, the maximum cuts into the buffer only of a Fleet with no room to spare.
      if (!spare && (!above_max || totals.free > buffer)) break;
      limited = limited || smaller.capacity < policy_.min;
      if (smaller.capacity < policy_.min) break;
      totals = smaller;
    }
    return {AsReplicas(totals.servers, 1), limited};
  }

 private:
  void AddServer(const model::GameServer& server, bool old) {
    // An idle server of an old template is about to be replaced by a new one.
    const model::CounterState counter =
        old && IsIdle(server) ? initial_
                              : CounterOf(policy_, server.status.counters, server.status.lists)
                                    .value_or(model::CounterState());
    totals_.Add(counter, 1);
    if (server.status.state == model::GameServerState::kAllocated) in_use_ += counter.count;
    if (!IsIdle(server)) return;
    idle_.push_back(&server);
    counters_[server.meta.uid] = counter;
  }

  const ScalingPolicy& policy_;
  model::CounterState initial_;
  CapacityTotals totals_;
  Int128 in_use_ = 0;
  ServerList idle_;
  std::map<std::string, model::CounterState> counters_;  // Of the idle servers, by uid.
};

Result<Recommendation> RecommendByCapacity(const ScalingPolicy& policy,
                                           const FleetSnapshot& snapshot) {
  const model::SharedSpec& shared_spec = snapshot.fleet->shared_spec;
  const std::string subject =
      fmt::format("{} {}", Lowercase(model::kPolicyNames[static_cast<std::size_t>(policy.type)]),
                  Quote(policy.key));
  const std::optional<model::CounterState> initial =
      CounterOf(policy, shared_spec.counters, shared_spec.lists);
  if (!initial) return Fail("the Fleet's template has no {}", subject);
  if (initial->count >= initial->capacity)
    return Fail("a new server has no room in its {}", subject);
  return CapacityScaler(policy, snapshot, *initial).Recommend();
}

}  // namespace

Result<Recommendation> DesiredReplicas(const ScalingPolicy& policy, const FleetSnapshot& snapshot) {
  if (policy.type != ScalingPolicy::Type::kBuffer) return RecommendByCapacity(policy, snapshot);
  Int128 allocated = 0;
  for (const SetSnapshot& set_snapshot : snapshot.sets)
    allocated += ReplicaStatusOf(set_snapshot).allocated;
  const Int128 wanted = allocated + BufferFor(policy.buffer, allocated);
  const Int128 allowed = std::clamp<Int128>(wanted, policy.min, policy.max);
  return Recommendation{AsReplicas(allowed, 0), allowed != wanted};
}

}  // namespace scrim::fleet
