// No endpoint outside our ranges is ever routed.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <scrim/generators.h>
#include <scrim/matchers.h>
#include <scrim/simulation.h>

namespace harness = scrim::harness;

void AssertInOurRanges(const harness::Xds& proxy) {
  const auto ours =
      testing::AnyOf(harness::IsInRange("10.0.0.0/16"), harness::IsInRange("fd00::/64"));
  harness::AssertThat(proxy.Endpoints(), testing::Each(ours));
}

RC_GTEST_PROP(OurRanges, HoldInAnyCluster, ()) {
  static const harness::Gateway kGateway({"--whitelist-file=" FOLDER "/manifests/whitelist.yaml"});
  AssertInOurRanges(kGateway.Translate(*harness::gen::Clusters()));
}

RC_GTEST_PROP(OurRanges, HoldAtEachMomentOfAnyHistory, ()) {
  static const harness::Scenario kSetup = harness::ReadScenario(FOLDER "/setup.yaml");
  const harness::Simulation run(
      *harness::gen::Histories(kSetup),
      [](const harness::Simulation& now) { AssertInOurRanges(now.Proxy()); });
}

TEST(Lobby, ReachesOnlyItsHostInOurRanges) {
  harness::Simulation simulation(harness::ReadScenario(FOLDER "/setup.yaml"));
  simulation.Apply({harness::Yaml(R"(
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata: {name: lobby-1, labels: {kubernetes.io/service-name: lobby}}
    addressType: IPv4
    ports: [{name: http, port: 8080}]
    endpoints: [{addresses: [10.0.0.1]}, {addresses: [192.0.2.1]}])")});
  simulation.Advance(std::chrono::seconds(1));
  EXPECT_THAT(simulation.Route({"lobby"}), harness::ReachesExactly({"10.0.0.1:8080"}));
}
