#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "observe_gateway.h"
#include "scrim/simulation.h"

// The simulation's invariants look at every single response on the way.
namespace scrim::tests {
namespace {

harness::Scenario AnyHistory(const naive::GatewayFlags& flags) {
  harness::Scenario setup;
  setup.header["controller"] = CommandLineOf(flags);
  return *rc::gen::resize(rc::kNominalSize, harness::gen::Histories(setup, ChoicesFor(flags)));
}

harness::Objects ListAll(const harness::Simulation& simulation, const Strings& kinds) {
  harness::Objects objects;
  for (const std::string& kind : kinds)
    std::ranges::move(simulation.List(kind, ""), std::back_inserter(objects));
  return objects;
}

// At rest, the `converged` invariant compares bytes with a fresh build, and the model checks the
// routing, so a host that the whitelist has come to refuse must be gone.
RC_GTEST_PROP(Gateway, AnyHistoryConvergesWithClosedReferencesOnTheWay, ()) {
  const naive::GatewayFlags flags = AnyFlags();
  harness::Simulation simulation(AnyHistory(flags));
  simulation.Settle();
  const GatewayCase end{flags, ListAll(simulation, {"services", "endpointslices", "nodes"})};
  for (const harness::Xds& proxy : simulation.Proxies())
    RC_ASSERT(FirstDisagreement(proxy, end) == "");
}

RC_GTEST_PROP(Gateway, NothingIsLeftOfDeletedServices, ()) {
  harness::Simulation simulation(AnyHistory(AnyFlags()));
  for (const nlohmann::json& service : ListAll(simulation, {"services"})) {
    const nlohmann::json& metadata = service["metadata"];
    simulation.Step({{"delete",
                      {{"ref", "service/" + metadata["name"].get<std::string>()},
                       {"namespace", metadata["namespace"]}}}});
  }
  simulation.Settle();
  for (const harness::Xds& proxy : simulation.Proxies()) {
    RC_ASSERT(proxy.Resources(harness::XdsType::kCluster).empty());
    RC_ASSERT(proxy.Resources(harness::XdsType::kEndpoints).empty());
    for (const auto& [name, table] : proxy.Resources(harness::XdsType::kRoute))
      RC_ASSERT(table["virtual_hosts"].size() == 1U);
  }
}

}  // namespace
}  // namespace scrim::tests
