#include "scenarios/simulation/simulation.h"

#include "allocation/allocation_request.h"
#include "fakes/runtime/memory_files.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

class SimulationTest : public testing::Test {
 protected:
  app::ControllerConfig config_;
  fakes::ImageScripts games_;
  fakes::MemoryFiles files_;
  scenarios::Trace trace_{{.keep_lines = true}};
  scenarios::Simulation simulation_{{config_, games_}, files_, trace_};
};

// A scenario's steps retry, so they cannot show this.
TEST_F(SimulationTest, NoRequestFailsWhileOneApiServerTerminates) {
  Must(simulation_.Inject({scenarios::FaultKind::kTerminate, "apiserver/0"}));
  const kube::Request request{
      .verb = kube::Verb::kCreate,
      .resource = allocation::kAllocations,
      .key = {"default", ""},
      .body = Yaml("{apiVersion: allocation.agones.dev/v1, kind: GameServerAllocation, spec: {}}")};
  std::vector<Handle> calls;
  Strings errors;
  for (int i = 0; i < 1000; ++i) {
    calls.push_back(simulation_.api().Send(
        request, [&errors](const kube::Reply& reply) { errors.push_back(ErrorOf(reply)); }));
    simulation_.loop().RunFor(7ms);
  }
  simulation_.loop().RunFor(10s);
  EXPECT_EQ(errors, Strings(1000, "(no error)"));
  EXPECT_THAT(trace_.TakeLines(), testing::HasSubstr("stopping"));
}

TEST_F(SimulationTest, GatewayWriteCountsForAfterWritesOfController) {
  Must(simulation_.Inject({.target = "controller", .after_writes = 1}));
  const Json service = Yaml(R"({apiVersion: v1, kind: Service, metadata: {name: partner},
      spec: {type: ExternalName, externalName: api.example, ports: [{port: 443}]}})");
  Must(simulation_.cluster().server.Serve({.verb = kube::Verb::kCreate,
                                           .resource = kube::kServices,
                                           .key = {"default", ""},
                                           .body = service},
                                          "test"));
  simulation_.loop().RunFor(5s);
  EXPECT_THAT(trace_.TakeLines(), testing::HasSubstr("crash controller/0"));
}

TEST(SidecarOptionsCache, EachPodGetsItsOwnServerAndVariables) {
  scenarios::SidecarOptionsCache cache;
  const auto parse = [&cache](const Strings& arguments, const char* name, const char* level) {
    return cache.Parse(arguments,
                       {{"GAMESERVER_NAME", name}, {"POD_NAMESPACE", "eu"}, {"LOG_LEVEL", level}});
  };
  EXPECT_EQ(Must(parse({}, "a", "Info")).server.ToString(), "eu/a");
  EXPECT_EQ(Must(parse({}, "b", "Info")).server.ToString(), "eu/b");
  EXPECT_EQ(Must(parse({}, "b", "Debug")).log_level, "Debug");
  EXPECT_EQ(Must(parse({"--gameserver-name=c"}, "b", "Info")).server.ToString(), "eu/c");
  EXPECT_THAT(ErrorOf(parse({}, "A!", "Info")), testing::HasSubstr("no valid namespace and name"));
  EXPECT_THAT(ErrorOf(parse({"--unknown"}, "a", "Info")), testing::HasSubstr("--unknown"));
}

}  // namespace
}  // namespace scrim::tests
