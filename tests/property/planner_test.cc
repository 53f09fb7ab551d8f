#include "fleet/planner.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "draw.h"
#include "fleet/desired_replicas.h"

namespace scrim::tests {
namespace {

using model::GameServer;
using model::GameServerState;

/// A Fleet with any sets and servers, on which plans are carried out at once.
class RandomFleet {
 public:
  RandomFleet() {
    fleet.replicas = RandomBelow(25);
    fleet.recreate_strategy = RandomBelow(4) == 0;
    fleet.max_surge = OneOf<model::IntOrPercent>({{1}, {3}, {25, true}, {99, true}});
    fleet.max_unavailable = OneOf<model::IntOrPercent>({{1}, {3}, {25, true}, {99, true}});
    fleet.shared_spec.scheduling =
        OneOf<model::Scheduling>({model::Scheduling::kPacked, model::Scheduling::kDistributed});
    fleet.shared_spec.counters["rooms"] = {RandomBelow(2), 4};
    for (int left = RandomBelow(4); left > 0; --left) {
      const std::string set = AddSet(RandomBelow(3), RandomBelow(20));
      for (int servers = RandomBelow(15); servers > 0; --servers) {
        AddServer(
            set, OneOf<GameServerState>({GameServerState::kStarting, GameServerState::kReady,
                                         GameServerState::kReady, GameServerState::kReady,
                                         GameServerState::kAllocated, GameServerState::kReserved,
                                         GameServerState::kUnhealthy, GameServerState::kShutdown}));
      }
    }
  }

  fleet::FleetSnapshot Snapshot() const {
    fleet::FleetSnapshot snapshot{.fleet = &fleet, .loads = &loads_, .cordons = &cordons};
    for (const auto& [name, set] : sets) {
      // Every server is added and those of other sets are removed, so removals are tested too.
      fleet::SetServers& own = servers_by_set_[name] = {};
      for (const auto& [own_name, server] : servers) own.Add(server);
      for (const auto& [own_name, server] : servers) {
        if (server.set_uid != name) own.Remove(server);
      }
      snapshot.sets.push_back({&set, &own});
      if (set.shared_spec.template_hash == failing_build)
        snapshot.sets.back().build_failure.emplace();
    }
    return snapshot;
  }

  /// Returns whether the plan changed anything.
  bool RunPass() {
    const fleet::FleetPlan plan = fleet::PlanFleet(Snapshot());
    bool changed = plan.new_set_replicas.has_value();
    if (plan.new_set_replicas) AddSet(fleet.shared_spec.template_hash, *plan.new_set_replicas);
    for (const fleet::SetPlan& set_plan : plan.sets) {
      const std::string set = set_plan.set->meta.uid;
      changed = changed || set_plan.remove || set_plan.create > 0 ||
                !set_plan.to_shut_down.empty() || !set_plan.to_delete.empty() ||
                set_plan.replicas != set_plan.set->replicas;
      RC_ASSERT(set_plan.replicas >= 0);
      sets[set].replicas = set_plan.replicas;
      for (int i = 0; i < set_plan.create; ++i) AddServer(set, GameServerState::kStarting);
      for (const GameServer* server : set_plan.to_shut_down)
        servers[server->meta.uid].status.state = GameServerState::kShutdown;
      for (const GameServer* server : set_plan.to_delete)
        servers.erase(std::string(server->meta.uid));
      if (set_plan.remove) sets.erase(set);
    }
    std::erase_if(servers, [this](const auto& entry) {
      return entry.second.status.state == GameServerState::kShutdown ||
             !sets.contains(entry.second.set_uid);
    });
    return changed;
  }

  /// Runs passes until nothing changes. Servers of the build `broken` never become Ready.
  void Settle(std::optional<std::uint64_t> broken = std::nullopt) {
    for (int pass = 0, unchanged_passes = 0; unchanged_passes < 2; ++pass) {
      RC_ASSERT(pass < 200);
      unchanged_passes = RunPass() ? 0 : unchanged_passes + 1;
      for (auto& [name, server] : servers) {
        if (server.status.state == GameServerState::kStarting && BuildOf(server) != broken)
          server.status.state = GameServerState::kReady;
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
    return Count(
        [](const GameServer& server) { return server.status.state == GameServerState::kReady; });
  }
  std::uint64_t BuildOf(const GameServer& server) const {
    return sets.at(server.set_uid).shared_spec.template_hash;
  }

  /// Computed independently of the planner's MinReadyReplicas.
  int MinReady() const {
    const int full = fleet.recreate_strategy ? 0 : fleet.replicas - Busy();
    const model::IntOrPercent max_unavailable = fleet.max_unavailable;
    return full -
           std::max(1, static_cast<int>(max_unavailable.percent ? full * max_unavailable.value / 100
                                                                : max_unavailable.value));
  }

  model::Fleet fleet;
  std::map<std::string, model::GameServerSet> sets;
  std::map<std::string, GameServer> servers;
  fleet::Cordons cordons;
  std::optional<std::uint64_t> failing_build;

 private:
  mutable std::map<std::string, fleet::SetServers> servers_by_set_;

  kube::Meta NewMeta() {
    const std::string name = std::to_string(++made_);
    return {{"default", name}, name};
  }

  std::string AddSet(std::uint64_t build, int replicas) {
    const model::GameServerSet set{
        .meta = NewMeta(), .replicas = replicas, .shared_spec = {.template_hash = build}};
    return sets.emplace(set.meta.uid, set).first->first;
  }

  void AddServer(const std::string& set, GameServerState state) {
    GameServer server{.meta = NewMeta(), .set_uid = set};
    server.status = {.state = state,
                     .node = cordons.empty() ? OneOf<std::string>({"a", "b"}) : "b",
                     .counters = fleet.shared_spec.counters};
    if (state == GameServerState::kAllocated)
      server.status.counters["rooms"].count = RandomBelow(5);
    servers.emplace(server.meta.uid, server);
  }

  fleet::NodeLoads loads_{{"a", 1}, {"b", 2}};
  int made_ = 0;
};

RC_GTEST_PROP(Planner, NeverRemovesABusyServer, ()) {
  RandomFleet model_fleet;
  const int busy = model_fleet.Busy();
  model_fleet.Settle();
  RC_ASSERT(model_fleet.Busy() == busy);
}

RC_GTEST_PROP(Planner, MakesNothingBeyondReplicasAndSurge, ()) {
  RandomFleet model_fleet;
  const int replicas = model_fleet.fleet.replicas;
  const auto max_live =
      replicas +
      (model_fleet.fleet.recreate_strategy ? 0 : model_fleet.fleet.max_surge.RoundedUp(replicas));
  for (int pass = 0; pass < 5; ++pass) {
    int made = 0;
    for (const fleet::SetPlan& set_plan : fleet::PlanFleet(model_fleet.Snapshot()).sets)
      made += set_plan.create;
    RC_ASSERT(made == 0 || model_fleet.Live() + made <= max_live);
    model_fleet.RunPass();
  }
}

RC_GTEST_PROP(Planner, RolloutKeepsTheReadyFloorEvenIfTheNewBuildNeverStarts, ()) {
  RandomFleet model_fleet;
  RC_PRE(model_fleet.sets.size() > 1U);
  model_fleet.fleet.shared_spec.template_hash = 9;
  const int min_ready = std::min(model_fleet.Ready(), model_fleet.MinReady());
  model_fleet.Settle(9);
  RC_ASSERT(model_fleet.Ready() >= min_ready);
}

RC_GTEST_PROP(Planner, SettlesOnTheNewestTemplateWithATrueStatus, ()) {
  RandomFleet model_fleet;
  model_fleet.Settle();
  RC_ASSERT(model_fleet.Live() == std::max(model_fleet.fleet.replicas, model_fleet.Busy()));
  RC_ASSERT(model_fleet.Count([&model_fleet](const GameServer& server) {
    return !fleet::IsBusy(server) &&
           (server.status.state != GameServerState::kReady || model_fleet.BuildOf(server) != 0);
  }) == 0);
  const fleet::FleetPlan plan = fleet::PlanFleet(model_fleet.Snapshot());
  RC_ASSERT(plan.status.ready == model_fleet.Ready());
  RC_ASSERT(plan.status.counters.contains("rooms") == !model_fleet.servers.empty());
  for (const fleet::SetPlan& set_plan : plan.sets)
    RC_ASSERT(set_plan.active || set_plan.status.replicas > 0);
}

RC_GTEST_PROP(Planner, RolloutEndsThoughEachReadyServerIsTakenAtOnce, ()) {
  RandomFleet model_fleet;
  model_fleet.Settle();
  model_fleet.fleet.shared_spec.template_hash = 9;
  for (int round = 0; round < 150; ++round) {
    model_fleet.RunPass();
    for (auto& [name, server] : model_fleet.servers) {
      GameServerState& state = server.status.state;
      const bool ends = (round + ParseInt(name).value_or(0)) % 3 == 0;
      if (state == GameServerState::kStarting) {
        state = GameServerState::kReady;
      } else if (state == GameServerState::kReady || ends) {
        state = state == GameServerState::kReady ? GameServerState::kAllocated
                                                 : GameServerState::kShutdown;
      }
    }
  }
  RC_ASSERT(model_fleet.sets.size() == 1U);
}

RC_GTEST_PROP(Planner, EmptiesACordonedNodeOfIdleServersWithoutLosingAReadyOne, ()) {
  RandomFleet model_fleet;
  model_fleet.Settle();
  const int ready = model_fleet.Ready();
  const int busy = model_fleet.Busy();
  const int live = model_fleet.Live();
  model_fleet.cordons["a"] = {.taints = {"cordon"}};
  for (int step = 0; step < 100; ++step) {
    model_fleet.RunPass();
    RC_ASSERT(model_fleet.Ready() >= ready);
    RC_ASSERT(model_fleet.Live() <=
              live + model_fleet.fleet.max_surge.RoundedUp(model_fleet.fleet.replicas));
    for (auto& [name, server] : model_fleet.servers) {
      if (server.status.state == GameServerState::kStarting && (step + name.back()) % 2 == 0)
        server.status.state = GameServerState::kReady;
    }
  }
  RC_ASSERT(model_fleet.Busy() == busy);
  RC_ASSERT(model_fleet.Live() == live);
  RC_ASSERT(model_fleet.Count([](const GameServer& server) {
    return fleet::IsIdle(server) && server.status.node == "a";
  }) == 0);
}

RC_GTEST_PROP(Planner, HeldRolloutGivesTheOldBuildAllItsServersBack, ()) {
  RandomFleet model_fleet;
  model_fleet.fleet.recreate_strategy = false;
  model_fleet.Settle();
  const int ready = model_fleet.Ready();
  RC_PRE(ready > 0);
  model_fleet.fleet.shared_spec.template_hash = 9;
  model_fleet.failing_build = 9;
  model_fleet.Settle();
  const auto ready_of = [&model_fleet](bool new_build) {
    return model_fleet.Count([&](const GameServer& server) {
      return server.status.state == GameServerState::kReady &&
             (model_fleet.BuildOf(server) == 9) == new_build;
    });
  };
  RC_ASSERT(ready_of(false) == ready);
  RC_ASSERT(ready_of(true) >= 1);
  RC_ASSERT(ready_of(true) <= std::max(1, ready / 10));
}

RC_GTEST_PROP(Autoscaler, CounterPolicyGivesTheFewestServersWithRoomAndThenHoldsStill, ()) {
  RandomFleet model_fleet;
  model_fleet.Settle();
  const model::ScalingPolicy policy{model::ScalingPolicy::Type::kCounter,
                                    "rooms",
                                    {1 + RandomBelow(30)},
                                    OneOf<int>({0, 31}),
                                    OneOf<int>({31, 60, 1000})};
  const fleet::Recommendation recommendation =
      fleet::DesiredReplicas(policy, model_fleet.Snapshot()).value();
  model_fleet.fleet.replicas = recommendation.replicas;
  model_fleet.Settle();
  RC_ASSERT(recommendation.replicas >= 1);
  RC_ASSERT(fleet::DesiredReplicas(policy, model_fleet.Snapshot())->replicas ==
            recommendation.replicas);
  const model::AggregatedCount sum =
      fleet::PlanFleet(model_fleet.Snapshot()).status.counters["rooms"];
  RC_ASSERT(sum.capacity >= policy.min);
  if (recommendation.limited) return;
  const model::CounterState each = model_fleet.fleet.shared_spec.counters["rooms"];
  RC_ASSERT(sum.capacity - sum.count >= policy.buffer.value);
  RC_ASSERT(model_fleet.Ready() == 0 ||
            sum.capacity - sum.count - (each.capacity - each.count) < policy.buffer.value);
}

}  // namespace
}  // namespace scrim::tests
