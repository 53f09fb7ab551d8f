#include "fakes/runtime/memory_files.h"
#include "model/fleet.h"
#include "scenarios/engine/simulated_world.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using kube::Verb;
using testing::HasSubstr;

/// A Fleet of four Ready servers. The tests write to it as a faulty controller would.
class FleetInvariants : public testing::Test {
 protected:
  FleetInvariants() {
    Write("test", Verb::kCreate, kube::kNodes, "",
          Yaml("{metadata: {name: node-1}, status: {addresses: [{type: InternalIP, address: "
               "10.0.0.1}]}}"));
    Write("test", Verb::kCreate, model::kFleets, "",
          Yaml("{metadata: {name: arena}, spec: {replicas: 4, template: {spec: {template: {spec: "
               "{containers: [{name: game, image: a}]}}}}}}"));
    world_.loop().RunFor(10s);
  }

  void Write(const std::string& user, Verb verb, const kube::Resource& resource,
             const std::string& name, const Json& body) {
    Must(world_.server().Serve(
        {verb, resource, {resource.namespaced ? "default" : "", name}, "", body}, user));
  }

  /// A new object like the first of its kind.
  Json CopyOfFirst(const kube::Resource& resource) {
    Json copy = world_.server().store().In(resource, "default").front();
    copy.Merge(Yaml("{metadata: {name: twin, resourceVersion: null}, status: null}"));
    return copy;
  }

  std::string Violation() const { return world_.violation().value_or("none"); }

  static constexpr const char* kFaultyController = "controller/9";

  scenarios::Scenario scenario_{.games = {{"never", {.never_ready = true}}}};
  fakes::MemoryFiles files_;
  scenarios::Trace trace_;
  scenarios::SimulatedWorld world_{scenario_, 1, files_, trace_};

  void StopControllerWithAgonesLock() {
    Write("test", Verb::kCreate, kube::kLeases, "",
          Yaml("{metadata: {name: agones-controller-lock}, spec: {holderIdentity: a, "
               "leaseDurationSeconds: 9999}}"));
    world_.loop().RunFor(1s);
  }
};

TEST_F(FleetInvariants, CatchAServerTooMany) {
  Write(kFaultyController, Verb::kCreate, model::kGameServers, "",
        CopyOfFirst(model::kGameServers));
  EXPECT_THAT(Violation(), HasSubstr("server 5 of at most 4"));
}

TEST_F(FleetInvariants, CatchASecondSetForOneTemplate) {
  Write(kFaultyController, Verb::kCreate, model::kGameServerSets, "",
        CopyOfFirst(model::kGameServerSets));
  EXPECT_THAT(Violation(), HasSubstr("a second set"));
}

TEST_F(FleetInvariants, CatchAChildOfADeletedOwner) {
  const Json server = CopyOfFirst(model::kGameServers);
  Write("test", Verb::kDelete, model::kFleets, "arena", Json::object());
  world_.loop().RunFor(2s);
  Write(kFaultyController, Verb::kCreate, model::kGameServers, "", server);
  EXPECT_THAT(Violation(), HasSubstr("an owner that is being deleted"));
}

TEST_F(FleetInvariants, CatchARolloutBelowItsFloor) {
  Write("test", Verb::kMergePatch, model::kFleets, "arena",
        Yaml("spec: {template: {spec: {template: {spec: {containers: [{name: game, image: "
             "never}]}}}}}"));
  world_.loop().RunFor(10s);
  Json scale_down = Yaml("status: {state: Shutdown}");
  scale_down["metadata"]["annotations"][model::kEndReasonAnnotation] = model::kScaledDownReason;
  for (const Json& server : world_.server().store().In(model::kGameServers, "default"))
    Write(kFaultyController, Verb::kMergePatch, model::kGameServers, kube::KeyOf(server).name,
          scale_down);
  EXPECT_THAT(Violation(), HasSubstr("leaves 2 Ready below a floor of 3"));
}

TEST_F(FleetInvariants, CatchAMoveThatDoesNotWaitForItsReplacement) {
  Write("test", Verb::kMergePatch, kube::kNodes, "node-1", Yaml("spec: {unschedulable: true}"));
  world_.loop().RunFor(10s);
  Json scale_down = Yaml("status: {state: Shutdown}");
  scale_down["metadata"]["annotations"][model::kEndReasonAnnotation] = model::kScaledDownReason;
  for (const Json& server : world_.server().store().In(model::kGameServers, "default"))
    Write(kFaultyController, Verb::kMergePatch, model::kGameServers, kube::KeyOf(server).name,
          scale_down);
  EXPECT_THAT(Violation(), HasSubstr("leaves 2 Ready below a floor of 3"));
}

TEST_F(FleetInvariants, CatchAMoveBeyondTheSurge) {
  Write("test", Verb::kMergePatch, kube::kNodes, "node-1", Yaml("spec: {unschedulable: true}"));
  world_.loop().RunFor(10s);
  Write(kFaultyController, Verb::kCreate, model::kGameServers, "",
        CopyOfFirst(model::kGameServers));
  EXPECT_THAT(Violation(), HasSubstr("server 6 of at most 5"));
}

TEST_F(FleetInvariants, CatchIdleServersThatNobodyMoves) {
  StopControllerWithAgonesLock();
  Write("test", Verb::kMergePatch, kube::kNodes, "node-1", Yaml("spec: {unschedulable: true}"));
  world_.Settle(nullptr);
  EXPECT_THAT(Violation(), HasSubstr("keeps 4 idle servers on cordoned nodes"));
}

TEST_F(FleetInvariants, CatchAnAllocationThatNeverWas) {
  Must(world_.server().Serve({Verb::kMergePatch,
                              model::kFleets,
                              {"default", "arena"},
                              "status",
                              Yaml("status: {allocations: 1}")},
                             kFaultyController));
  EXPECT_THAT(Violation(), HasSubstr("a total of 1 allocations, after 0"));
}

TEST_F(FleetInvariants, CatchAHoldWithoutFailures) {
  const Json set = world_.server().store().In(model::kGameServerSets, "default").front();
  Write(kFaultyController, Verb::kMergePatch, model::kGameServerSets, kube::KeyOf(set).name,
        Yaml("metadata: {annotations: {scrim.dev/failing-because: a}}"));
  EXPECT_THAT(Violation(), HasSubstr("of whose servers 0 have ended"));
}

TEST_F(FleetInvariants, CatchAFleetThatNobodyScales) {
  StopControllerWithAgonesLock();
  Write("test", Verb::kMergePatch, model::kFleets, "arena", Yaml("spec: {replicas: 5}"));
  world_.Settle(nullptr);
  EXPECT_THAT(Violation(), HasSubstr("fleets-settle: fleet default/arena has 4 servers"));
}

TEST_F(FleetInvariants, CatchAWriteAfterARestartAtRest) {
  world_.Settle(nullptr);
  Write(kFaultyController, Verb::kMergePatch, model::kFleets, "arena",
        Yaml("metadata: {labels: {a: b}}"));
  EXPECT_THAT(Violation(), HasSubstr("calm-restart"));
}

}  // namespace
}  // namespace scrim::tests
