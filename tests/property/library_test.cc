// The installed headers, as a user calls them.

#include <gtest/gtest.h>

#include "fakes/runtime/memory_files.h"
#include "scenarios/engine/read/scenario_file.h"
#include "scenarios/engine/run.h"
#include "scrim/generators.h"
#include "scrim/matchers.h"
#include "scrim/simulation.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using harness::Simulation;
using testing::HasSubstr;

constexpr const char* kSuite = "scenarios/suite/manifests/";

harness::Objects Manifests(const std::string& name) {
  return harness::ReadManifests(kSuite + name);
}

auto ThrowsWith(const std::string& text) {
  return testing::ThrowsMessage<std::runtime_error>(HasSubstr(text));
}

scenarios::RunResult RunPrinted(const harness::Scenario& scenario) {
  fakes::MemoryFiles files({{"printed.yaml", harness::ToYaml(scenario)}});
  const scenarios::Scenario read = Must(scenarios::ReadScenario(files, "printed.yaml"));
  return scenarios::Simulate(read, read.seed, files);
}

TEST(Library, SimulationAppliesAllocatesAndOutlastsAFault) {
  Simulation simulation;
  simulation.Apply(Manifests("duel-fleet.yaml"));
  simulation.Apply(Manifests("web.yaml"));
  simulation.Advance(10s);
  const std::optional<nlohmann::json> server = simulation.Allocate();
  EXPECT_THAT(server, testing::Optional(harness::Has("status: {state: Allocated}")));
  EXPECT_NE(simulation.Allocate(), server);
  EXPECT_EQ(simulation.Allocate(), std::nullopt);

  simulation.Inject(harness::Yaml("{crash: controller, for: 30s}"));
  simulation.Step(harness::Yaml("delete: {ref: service/web}"));
  simulation.Advance(10s);
  EXPECT_THAT(simulation.Route({"web"}),
              harness::ReachesExactly({"10.0.0.2:8080", "10.0.0.1:8080"}));
  EXPECT_THAT(simulation.Route({"web"}), testing::Not(harness::ReachesExactly({"10.0.0.1:8080"})));
  simulation.Settle();
  EXPECT_THAT(simulation.Route({"web"}), harness::HasStatus(404));
  EXPECT_THAT(simulation.Get("fleet/duel"), harness::Has("status: {allocatedReplicas: 2}"));
  EXPECT_TRUE(simulation.Get("service/web").is_null());
  EXPECT_EQ(RunPrinted(simulation.scenario()).message, "");
  EXPECT_THAT([&] { simulation.Advance(1s); }, ThrowsWith("has ended"));
}

TEST(Library, LaterStepSeesTheNamesThatEarlierOnesBind) {
  Simulation simulation;
  simulation.Apply(Manifests("duel-fleet.yaml"));
  simulation.Step(harness::Yaml("allocate: {spec: {}, wait: 30s, as: match}"));
  simulation.Step(harness::Yaml("delete: {ref: gs/$match}"));
  simulation.Advance(1min);
  EXPECT_THAT(simulation.List("gs"), testing::Each(harness::Has("status: {state: Ready}")));
}

TEST(Library, MistakesAndFailuresSayWhy) {
  EXPECT_THAT([] { Simulation().Inject(harness::Yaml("crsh: gateway")); },
              ThrowsWith("\"crash\"?"));
  EXPECT_THAT([] { Simulation().Allocate(harness::Yaml("selector: []")); }, ThrowsWith("no field"));
  EXPECT_THAT([] { Simulation().Step(harness::Yaml("expect: {ref: svc, count: 1}")); },
              ThrowsWith("count: want 1, have 0"));
  EXPECT_THAT(
      [] { harness::Gateway({"--gateway-namespace=shop"}).Translate(Manifests("web.yaml")); },
      ThrowsWith("no Service is in a namespace"));
  EXPECT_THAT([] { harness::Gateway({"--mastr"}); }, ThrowsWith("--master"));
  EXPECT_THAT([] { harness::Gateway().Translate({harness::Yaml("a: b")}); },
              ThrowsWith("object 0"));
  EXPECT_THAT([] { harness::Endpoint{"10.0.0.1"}.IsIn("10/8"); }, ThrowsWith("not a range"));
  EXPECT_THAT(
      [] {
        harness::AssertThat(harness::Endpoint{"10.1.0.1", 80}, harness::IsInRange("10.0.0.0/16"));
      },
      ThrowsWith("want: is in 10.0.0.0/16\nhave: 10.1.0.1:80"));
}

TEST(Library, TranslationGivesWhatAProxyHolds) {
  Simulation simulation;
  simulation.Apply(Manifests("cart.yaml"));
  simulation.Advance(5s);
  const harness::Xds translated = harness::Gateway().Translate(Manifests("cart.yaml"));
  using enum harness::XdsType;
  for (const harness::XdsType type : {kCluster, kEndpoints, kListener, kRoute}) {
    EXPECT_THAT(translated.Resources(type), testing::Not(testing::IsEmpty()));
    EXPECT_EQ(translated.Resources(type), simulation.Proxy().Resources(type));
  }
}

TEST(Library, PrintsNoSecret) {
  const harness::Objects secret{harness::Yaml(
      "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {password: hunter2}}")};
  Simulation simulation;
  simulation.Apply(secret);
  EXPECT_THAT(harness::ToYaml(secret) + harness::ToYaml(simulation.scenario()),
              testing::Not(HasSubstr("hunter2")));
  EXPECT_THAT(harness::ToYaml(simulation.scenario(), false), HasSubstr("hunter2"));
}

TEST(Library, FailingHistoryShrinksToAScenarioThatFailsAlike) {
  harness::Scenario setup;
  setup.header["always"] = harness::Yaml(
      "[{name: no-zone-b, xds: {type: endpoints, count: 0, has: {endpoints: {$contains: {locality: "
      "{zone: zone-b}}}}}}]");
  setup.header["controller"] = {"--gateway-namespace=games"};
  const auto fails = [](const harness::Scenario& history) {
    try {
      const Simulation simulation(history);
      return false;
    } catch (const std::runtime_error&) {
      return true;
    }
  };
  std::optional<rc::Shrinkable<harness::Scenario>> found;
  for (std::uint64_t seed = 1; !found || !fails(found->value()); ++seed) {
    ASSERT_LT(seed, 500U);
    found = harness::gen::Histories(setup)(rc::Random(seed));
  }
  const harness::Scenario shrunk = rc::shrinkable::findLocalMin(*found, fails).first;
  EXPECT_LE(shrunk.steps.size(), 5U) << shrunk;
  EXPECT_THAT(RunPrinted(shrunk).message, testing::StartsWith("invariant \"no-zone-b\": "))
      << shrunk;
}

}  // namespace
}  // namespace scrim::tests
