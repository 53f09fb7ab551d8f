#include "fakes/runtime/memory_files.h"
#include "model/fleet.h"
#include "scenarios/engine/simulated_world.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using kube::Verb;
using testing::StartsWith;

/// A healthy world with the Ready server `duel`. The tests write to it as a faulty controller
/// would.
class ServerInvariants : public testing::Test {
 protected:
  static constexpr const char* kFaultyController = "controller/9";

  ServerInvariants() {
    Write(
        "test", Verb::kCreate, kube::kNodes,
        "{metadata: {name: node-1}, status: {addresses: [{type: InternalIP, address: 10.0.0.1}]}}");
    Write("test", Verb::kCreate, model::kGameServers,
          "{metadata: {name: duel}, spec: {ports: [{containerPort: 1}], counters: {a: {capacity: "
          "1}}, "
          "template: {spec: {containers: [{name: game, image: a}]}}}}");
    world_.loop().RunFor(10s);
  }

  void Write(const std::string& user, Verb verb, const kube::Resource& resource,
             const std::string& body = "{}") {
    Must(world_.server().Serve(
        {verb, resource, {resource.namespaced ? "default" : "", "duel"}, "", Yaml(body)}, user));
  }

  void PatchServer(const std::string& user, const std::string& patch) {
    Write(user, Verb::kMergePatch, model::kGameServers, patch);
  }
  std::string Violation() const { return world_.violation().value_or("none"); }

  scenarios::Scenario scenario_;
  fakes::MemoryFiles files_;
  scenarios::Trace trace_;
  scenarios::SimulatedWorld world_{scenario_, 1, files_, trace_};
};

TEST_F(ServerInvariants, HoldInAHealthyWorld) {
  world_.Settle(nullptr);
  EXPECT_EQ(Violation(), "none");
}

TEST_F(ServerInvariants, CatchAMatchThatIsEnded) {
  PatchServer("test", "status: {state: Allocated}");
  PatchServer(kFaultyController, "status: {state: Shutdown}");
  EXPECT_THAT(Violation(), StartsWith("invariant matches-safe"));
}

TEST_F(ServerInvariants, CatchAMatchWhosePodIsDeleted) {
  PatchServer("test", "status: {state: Reserved}");
  Write(kFaultyController, Verb::kDelete, kube::kPods);
  EXPECT_THAT(Violation(), StartsWith("invariant matches-safe"));
}

TEST_F(ServerInvariants, CatchAGrantOfAServerThatIsNotFree) {
  PatchServer("test", "status: {state: Reserved}");
  PatchServer("apiserver/9",
              "{metadata: {annotations: {agones.dev/last-allocated: now, scrim.dev/grants: a}}, "
              "status: {state: Allocated}}");
  EXPECT_THAT(Violation(), StartsWith("invariant one-grant"));
}

TEST_F(ServerInvariants, CatchAReplyWithoutAWriteAndARefusalWithoutCause) {
  const fakes::ObjectStore& store = world_.server().store();
  const auto answer = [&](scenarios::Invariant& invariant, const std::string& status) {
    return ErrorOf(invariant.AfterAllocation(
        {"default", Json::object(), store.revision(), Yaml("status: " + status)}));
  };
  EXPECT_THAT(
      answer(*scenarios::MakeOneGrantInvariant(), "{state: Allocated, gameServerName: duel}"),
      testing::HasSubstr("no write of its own"));
  const scenarios::InvariantContext context{world_.loop(),
                                            store,
                                            world_.proxies(),
                                            scenario_.controller.gateway,
                                            scenario_.controller.gameservers,
                                            nullptr,
                                            [] { return false; }};
  EXPECT_THAT(answer(*scenarios::MakeHonestRefusalInvariant(context), "{state: UnAllocated}"),
              testing::HasSubstr("default/duel was free"));
}

TEST_F(ServerInvariants, CatchASecondServerForOneKey) {
  Write("test", Verb::kCreate, model::kGameServers,
        "{metadata: {name: other}, spec: {template: {spec: {containers: [{name: game, image: "
        "a}]}}}}");
  world_.loop().RunFor(10s);
  const Json allocation_patch = Yaml(
      "{metadata: {labels: {grant.scrim.dev/a: ''}, annotations: {agones.dev/last-allocated: now, "
      "scrim.dev/grants: a}}, status: {state: Allocated}}");
  for (const char* name : {"duel", "other"})
    Must(world_.server().Serve(
        {Verb::kMergePatch, model::kGameServers, {"default", name}, "", allocation_patch},
        "apiserver/9"));
  EXPECT_THAT(Violation(), StartsWith("invariant one-server-per-key"));
}

TEST_F(ServerInvariants, CatchACountThatTheGameDidNotAskFor) {
  world_.kubelet()
      .WorkerOf({"default", "duel"})
      ->sandbox()
      .Send(9358, {"PATCH", "/v1beta1/counters/a", "", {}, R"({"countDiff":1})"})
      .TakeIfReady();
  world_.loop().RunFor(1s);
  PatchServer("test", "status: {counters: {a: {capacity: 5}}}");
  PatchServer(scenarios::kSidecarUser, "status: {counters: {a: {count: 2}}}");
  EXPECT_THAT(Violation(), StartsWith("invariant calls-take-effect"));
}

TEST_F(ServerInvariants, CatchADeletionThatAnUnrelatedFinalizerDoesNotExplain) {
  Write("test", Verb::kCreate, kube::kConfigMaps,
        "metadata: {name: duel, finalizers: [a.example/f]}");
  Write("test", Verb::kCreate, model::kFleets,
        "{metadata: {name: duel, finalizers: [agones.dev/never]}, spec: {template: {spec: "
        "{template: {spec: {containers: [{name: game, image: a}]}}}}}}");
  Write("test", Verb::kDelete, model::kFleets);
  world_.Settle(nullptr);
  EXPECT_THAT(Violation(),
              StartsWith("invariant nothing-stuck: fleet default/duel is still being"));
}

TEST_F(ServerInvariants, CatchARevival) {
  PatchServer("test", "status: {state: Unhealthy}");
  PatchServer(scenarios::kSidecarUser, "status: {state: RequestReady}");
  EXPECT_THAT(Violation(), StartsWith("invariant legal-transitions"));
}

TEST_F(ServerInvariants, CatchACounterAboveItsCapacity) {
  PatchServer(scenarios::kSidecarUser, "status: {counters: {a: {count: 2}}}");
  EXPECT_THAT(Violation(), StartsWith("invariant legal-transitions"));
}

TEST_F(ServerInvariants, CatchAPortThatMoves) {
  PatchServer(kFaultyController, "status: {ports: [{port: 7001}]}");
  EXPECT_THAT(Violation(), StartsWith("invariant sound-ports"));
}

TEST_F(ServerInvariants, CatchAFinalizerThatGoesBeforeThePod) {
  PatchServer(kFaultyController, "metadata: {finalizers: null}");
  EXPECT_THAT(Violation(), StartsWith("invariant pod-ownership"));
}

TEST_F(ServerInvariants, CatchASecondPod) {
  Json pod = world_.server().store().Find(kube::kPods, {"default", "duel"});
  Write("test", Verb::kDelete, kube::kPods, "gracePeriodSeconds: 0");
  pod["metadata"].erase("resourceVersion");
  Write(kFaultyController, Verb::kCreate, kube::kPods, Dump(pod));
  EXPECT_THAT(Violation(), StartsWith("invariant pod-ownership"));
}

TEST_F(ServerInvariants, CatchAWrongAddress) {
  PatchServer("test", "status: {state: RequestReady}");
  PatchServer(kFaultyController, "status: {state: Ready, address: 10.0.0.2}");
  EXPECT_THAT(Violation(), StartsWith("invariant true-endpoint"));
}

TEST_F(ServerInvariants, CatchAServerThatNobodyRemoves) {
  Write("test", Verb::kCreate, kube::kLeases,
        "{metadata: {name: agones-controller-lock}, spec: {holderIdentity: a, "
        "leaseDurationSeconds: 9999}}");
  world_.loop().RunFor(1s);
  PatchServer("test", "status: {state: Shutdown}");
  world_.Settle(nullptr);
  EXPECT_THAT(Violation(), StartsWith("invariant nothing-stuck"));
}

}  // namespace
}  // namespace scrim::tests
