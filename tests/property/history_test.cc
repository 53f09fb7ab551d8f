#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "fakes/runtime/memory_files.h"
#include "kube/meta.h"
#include "observe_gateway.h"
#include "scenarios/engine/simulated_world.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using scenarios::Fault;

/// The production controller in a simulation, whose invariants look at every single response.
class GatewaySimulation {
 public:
  explicit GatewaySimulation(const naive::GatewayFlags& flags)
      : scenario_{.controller = {.gateway = SettingsOf(flags)}},
        world_(scenario_, RandomBelow(1 << 30), files_, trace_) {
    for (const std::string& ns : kNamespaces) Put(kube::NewObject(kube::kNamespaces, {.name = ns}));
  }

  /// Writes every object again, changed or not, and deletes the others.
  void ApplyCluster(const naive::ClusterSpec& cluster) {
    std::set<std::pair<std::string, kube::Key>> kept;
    for (const Json& object : ObjectsOf(cluster, EndpointsLayout::kScrambled)) {
      kept.emplace(StringAt(object, {"kind"}), kube::KeyOf(object));
      Put(object);
      world_.loop().RunFor(1ms * OneOf<int>({0, 0, 3, 20}));
    }
    for (const auto& [kind, key] : objects_) {
      if (kept.contains({kind, key})) continue;
      Must(world_.server().Serve({.verb = kube::Verb::kDelete,
                                  .resource = Must(world_.server().kinds().Named(kind))->resource,
                                  .key = key},
                                 "test"));
    }
    objects_ = std::move(kept);
  }

  void InjectRandomFault() {
    using enum scenarios::FaultKind;
    Fault fault = OneOf<Fault>({{kDropWatches},
                                {kCompact},
                                {kXdsDisconnect},
                                {kApiDown},
                                {kLoseReplies},
                                {kCrash, "controller"},
                                {kCrash, "controller/0"},
                                {kStallWatches, "services"},
                                {kStallWatches, "nodes"},
                                {kStallWatches, "endpointslices.discovery.k8s.io"}});
    fault.duration = 1ms * OneOf<int>({0, 100, 3000});
    Must(world_.Inject(fault));
  }

  void RunForRandomTime() { world_.loop().RunFor(1ms * OneOf<int>({0, 10, 40, 250, 2000})); }

  void SettleAndCheck(const naive::ClusterSpec& cluster) {
    world_.Settle();
    RC_ASSERT(world_.violation().value_or("") == "");
    for (const auto& proxy : world_.proxies())
      RC_ASSERT(FirstDisagreement(proxy->config(), cluster) == "");
  }

  const scenarios::Proxies& proxies() const { return world_.proxies(); }

 private:
  void Put(Json object) {
    object["metadata"]["uid"] = StringAt(object, {"kind"}) + kube::KeyOf(object).ToString();
    world_.PrepareApply({{.object = std::move(object)}});
  }

  scenarios::Scenario scenario_;
  fakes::MemoryFiles files_;
  scenarios::Trace trace_;
  scenarios::SimulatedWorld world_;
  std::set<std::pair<std::string, kube::Key>> objects_;
};

// At rest, the `converged` invariant compares bytes with a fresh build, and the model checks the
// routing, so a host that the whitelist has come to refuse must be gone.
RC_GTEST_PROP(Gateway, AnyHistoryConvergesWithClosedReferencesOnTheWay, ()) {
  const naive::GatewayFlags flags = AnyFlags();
  GatewaySimulation simulation(flags);
  naive::ClusterSpec cluster;
  for (int left = 1 + RandomBelow(5); left > 0; --left) {
    for (int faults = RandomBelow(3); faults > 0; --faults) simulation.InjectRandomFault();
    simulation.RunForRandomTime();
    cluster = AnyCluster(flags);
    simulation.ApplyCluster(cluster);
    if (RandomBelow(2) == 1)
      simulation.InjectRandomFault();  // While the changes are still on their way.
    simulation.RunForRandomTime();
  }
  simulation.SettleAndCheck(cluster);

  simulation.ApplyCluster({flags});
  simulation.SettleAndCheck({flags});
  for (const auto& proxy : simulation.proxies()) {
    RC_ASSERT(proxy->config().clusters.empty() && proxy->config().assignments.empty());
    for (const auto& [name, table] : proxy->config().route_tables)
      RC_ASSERT(table.domains.size() == 1U);
  }
}

}  // namespace
}  // namespace scrim::tests
