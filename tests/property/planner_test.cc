#include "fleet/planner.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "fleet/scaling.h"
#include "generate.h"

namespace scrim::tests {
namespace {

using model::GameServer;
using model::State;

/// A Fleet with any sets and servers, on which plans are carried out at once.
class Yard {
 public:
  Yard() {
    fleet.replicas = Below(25);
    fleet.recreates = Below(4) == 0;
    fleet.max_surge = OneOf<model::Share>({{1}, {3}, {25, true}, {99, true}});
    fleet.max_unavailable = OneOf<model::Share>({{1}, {3}, {25, true}, {99, true}});
    fleet.blueprint.scheduling =
        OneOf<model::Scheduling>({model::Scheduling::kPacked, model::Scheduling::kDistributed});
    fleet.blueprint.counters["rooms"] = {Below(2), 4};
    for (int left = Below(4); left > 0; --left) {
      const std::string set = AddSet(Below(3), Below(20));
      for (int servers = Below(15); servers > 0; --servers) {
        AddServer(set, OneOf<State>({State::kStarting, State::kReady, State::kReady, State::kReady,
                                     State::kAllocated, State::kReserved, State::kUnhealthy,
                                     State::kShutdown}));
      }
    }
  }

  fleet::Family Family() const {
    fleet::Family family{.fleet = &fleet, .loads = &loads_};
    for (const auto& [name, set] : sets) {
      fleet::Member& member = family.members.emplace_back(fleet::Member{&set});
      for (const auto& [own_name, server] : servers) {
        if (server.set_uid == name) member.servers.push_back(&server);
      }
    }
    return family;
  }

  /// Returns whether the plan changed anything.
  bool Pass() {
    const fleet::Plan plan = fleet::PlanFamily(Family());
    bool changed = plan.new_set.has_value();
    if (plan.new_set) AddSet(fleet.blueprint.server_id, *plan.new_set);
    for (const fleet::SetPlan& part : plan.sets) {
      const std::string set = part.set->meta.uid;
      changed = changed || part.remove || part.create > 0 || !part.dismiss.empty() ||
                !part.discard.empty() || part.replicas != part.set->replicas;
      RC_ASSERT(part.replicas >= 0);
      sets[set].replicas = part.replicas;
      for (int i = 0; i < part.create; ++i) AddServer(set, State::kStarting);
      for (const GameServer* server : part.dismiss)
        servers[server->meta.uid].status.state = State::kShutdown;
      for (const GameServer* server : part.discard) servers.erase(std::string(server->meta.uid));
      if (part.remove) sets.erase(set);
    }
    std::erase_if(servers, [this](const auto& entry) {
      return entry.second.status.state == State::kShutdown || !sets.contains(entry.second.set_uid);
    });
    return changed;
  }

  /// Runs passes until nothing changes. Servers of the build `broken` never become Ready.
  void Settle(std::optional<std::uint64_t> broken = std::nullopt) {
    for (int pass = 0, calm = 0; calm < 2; ++pass) {
      RC_ASSERT(pass < 200);
      calm = Pass() ? 0 : calm + 1;
      for (auto& [name, server] : servers) {
        if (server.status.state == State::kStarting && BuildOf(server) != broken)
          server.status.state = State::kReady;
      }
    }
  }

  int Count(const std::function<bool(const GameServer&)>& counts) const {
    return static_cast<int>(
        std::ranges::count_if(servers, [&](const auto& entry) { return counts(entry.second); }));
  }
  int Busy() const { return Count(fleet::IsBusy); }
  int Live() const { return Busy() + Count(fleet::IsIdle); }
  int Ready() const {
    return Count([](const GameServer& server) { return server.status.state == State::kReady; });
  }
  std::uint64_t BuildOf(const GameServer& server) const {
    return sets.at(server.set_uid).blueprint.server_id;
  }

  /// Worked out apart from the planner's.
  int Floor() const {
    const int full = fleet.recreates ? 0 : fleet.replicas - Busy();
    const model::Share share = fleet.max_unavailable;
    return full -
           std::max(1, static_cast<int>(share.percent ? full * share.value / 100 : share.value));
  }

  model::Fleet fleet;
  std::map<std::string, model::GameServerSet> sets;
  std::map<std::string, GameServer> servers;

 private:
  kube::Meta NewMeta() {
    const std::string name = std::to_string(++made_);
    return {{"default", name}, name};
  }

  std::string AddSet(std::uint64_t build, int replicas) {
    const model::GameServerSet set{
        .meta = NewMeta(), .replicas = replicas, .blueprint = {.server_id = build}};
    return sets.emplace(set.meta.uid, set).first->first;
  }

  void AddServer(const std::string& set, State state) {
    GameServer server{.meta = NewMeta(), .set_uid = set};
    server.status = {.state = state,
                     .node = OneOf<std::string>({"a", "b"}),
                     .counters = fleet.blueprint.counters};
    if (state == State::kAllocated) server.status.counters["rooms"].count = Below(5);
    servers.emplace(server.meta.uid, server);
  }

  fleet::NodeLoads loads_{{"a", 1}, {"b", 2}};
  int made_ = 0;
};

RC_GTEST_PROP(Planner, NeverRemovesABusyServer, ()) {
  Yard yard;
  const int busy = yard.Busy();
  yard.Settle();
  RC_ASSERT(yard.Busy() == busy);
}

RC_GTEST_PROP(Planner, MakesNothingBeyondReplicasAndSurge, ()) {
  Yard yard;
  const int replicas = yard.fleet.replicas;
  const auto most =
      replicas + (yard.fleet.recreates ? 0 : yard.fleet.max_surge.RoundedUp(replicas));
  for (int pass = 0; pass < 5; ++pass) {
    int made = 0;
    for (const fleet::SetPlan& part : fleet::PlanFamily(yard.Family()).sets) made += part.create;
    RC_ASSERT(made == 0 || yard.Live() + made <= most);
    yard.Pass();
  }
}

RC_GTEST_PROP(Planner, RolloutKeepsTheReadyFloorEvenIfTheNewBuildNeverStarts, ()) {
  Yard yard;
  RC_PRE(yard.sets.size() > 1U);
  yard.fleet.blueprint.server_id = 9;
  const int least = std::min(yard.Ready(), yard.Floor());
  yard.Settle(9);
  RC_ASSERT(yard.Ready() >= least);
}

RC_GTEST_PROP(Planner, SettlesOnTheNewestTemplateWithATrueStatus, ()) {
  Yard yard;
  yard.Settle();
  RC_ASSERT(yard.Live() == std::max(yard.fleet.replicas, yard.Busy()));
  RC_ASSERT(yard.Count([&yard](const GameServer& server) {
    return !fleet::IsBusy(server) &&
           (server.status.state != State::kReady || yard.BuildOf(server) != 0);
  }) == 0);
  const fleet::Plan plan = fleet::PlanFamily(yard.Family());
  RC_ASSERT(plan.status.ready == yard.Ready());
  RC_ASSERT(plan.status.counters.contains("rooms") == !yard.servers.empty());
  for (const fleet::SetPlan& part : plan.sets) RC_ASSERT(part.active || part.status.replicas > 0);
}

RC_GTEST_PROP(Planner, RolloutEndsThoughEachReadyServerIsTakenAtOnce, ()) {
  Yard yard;
  yard.Settle();
  yard.fleet.blueprint.server_id = 9;
  for (int round = 0; round < 150; ++round) {
    yard.Pass();
    for (auto& [name, server] : yard.servers) {
      State& state = server.status.state;
      const bool ends = (round + ParseInt(name).value_or(0)) % 3 == 0;
      if (state == State::kStarting) {
        state = State::kReady;
      } else if (state == State::kReady || ends) {
        state = state == State::kReady ? State::kAllocated : State::kShutdown;
      }
    }
  }
  RC_ASSERT(yard.sets.size() == 1U);
}

RC_GTEST_PROP(Autoscaler, CounterPolicyGivesTheFewestServersWithRoomAndThenHoldsStill, ()) {
  Yard yard;
  yard.Settle();
  const model::ScalingPolicy policy{model::ScalingPolicy::Type::kCounter,
                                    "rooms",
                                    {1 + Below(30)},
                                    OneOf<int>({0, 31}),
                                    OneOf<int>({31, 60, 1000})};
  const fleet::Desire desire = fleet::DesiredReplicas(policy, yard.Family()).value();
  yard.fleet.replicas = desire.replicas;
  yard.Settle();
  RC_ASSERT(desire.replicas >= 1);
  RC_ASSERT(fleet::DesiredReplicas(policy, yard.Family())->replicas == desire.replicas);
  const model::Sum sum = fleet::PlanFamily(yard.Family()).status.counters["rooms"];
  RC_ASSERT(sum.capacity >= policy.least);
  if (desire.limited) return;
  const model::CounterState each = yard.fleet.blueprint.counters["rooms"];
  RC_ASSERT(sum.capacity - sum.count >= policy.buffer.value);
  RC_ASSERT(yard.Ready() == 0 ||
            sum.capacity - sum.count - (each.capacity - each.count) < policy.buffer.value);
}

}  // namespace
}  // namespace scrim::tests
