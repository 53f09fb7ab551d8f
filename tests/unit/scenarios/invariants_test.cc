#include "fakes/runtime/memory_files.h"
#include "gateway/input_snapshot.h"
#include "kube/meta.h"
#include "scenarios/engine/simulated_world.h"
#include "tests/support/values.h"
#include "xds/server.h"

namespace scrim::tests {
namespace {

using scenarios::FaultKind;
using testing::StartsWith;

/// A healthy world with the Service `web`, and a second xDS server with the same resources, which
/// the tests make send faulty updates.
class Invariants : public testing::Test {
 protected:
  Invariants() {
    Write("test", kube::Verb::kCreate, kube::kServices,
          "{metadata: {name: web}, spec: {ports: [{port: 80}]}}");
    Write("test", kube::Verb::kCreate, kube::kEndpoints,
          "{metadata: {name: web}, subsets: [{addresses: [{ip: 10.0.0.1}], ports: [{port: 80}]}]}");
    world_.loop().RunFor(5s);
    faulty_store_.Apply(ResourcesWith("10.0.0.1"));
  }

  void Write(const std::string& user, kube::Verb verb, const kube::Resource& resource,
             const std::string& body) {
    Must(world_.server().Serve(
        {.verb = verb, .resource = resource, .key = {"default", "web"}, .body = Yaml(body)}, user));
  }

  xds::ResourceUpdate ResourcesWith(const std::string& address) const {
    const gateway::Backend backend{
        .service = {"default", "web"},
        .names = {"web.default.svc", "web.default.svc.cluster.local", "web"},
        .ports = {{80, "service-web"}},
        .hash_header = "Kuscia-Session-Id"};
    return gateway::TranslateAll({{backend.service, {backend, {{{.address = {address, 80}}}}}}},
                                 scenario_.controller.gateway);
  }

  /// Moves the proxies to the faulty server, which then pushes this update.
  void PushFromFaultyServer(const xds::ResourceUpdate& update) {
    world_.simulation().RedirectProxies(
        [this](std::unique_ptr<xds::Sink> sink) { faulty_server_.Serve(std::move(sink)); });
    Must(world_.Inject({FaultKind::kXdsDisconnect}));
    world_.loop().RunFor(5s);
    ASSERT_EQ(world_.violation(), std::nullopt);
    faulty_store_.Apply(update);
  }

  std::string Violation() {
    world_.Settle(nullptr);
    return world_.violation().value_or("none");
  }

  scenarios::Scenario scenario_;
  fakes::MemoryFiles files_;
  scenarios::Trace trace_;
  scenarios::SimulatedWorld world_{scenario_, 1, files_, trace_};
  xds::Store faulty_store_;
  xds::DiscoveryServer faulty_server_{world_.env(), faulty_store_};
};

TEST_F(Invariants, HoldWhenNothingIsWrong) {
  PushFromFaultyServer({});
  EXPECT_EQ(Violation(), "none");
}

TEST_F(Invariants, AcceptedConfigFiresOnARejection) {
  PushFromFaultyServer(ResourcesWith("a.example"));
  EXPECT_THAT(Violation(), StartsWith("invariant accepted-config: "));
}

TEST_F(Invariants, ClosedReferencesFiresWhenAClusterGoesBeforeItsRoute) {
  xds::ResourceUpdate update{{{xds::ResourceType::kClusters, "service-web"}, nullptr}};
  for (const auto& [name, table] : faulty_store_.All(xds::ResourceType::kRoutes))
    update[table->id] = xds::MakeVersioned({table->id, table->bytes}, 1);
  PushFromFaultyServer(update);
  EXPECT_THAT(Violation(), StartsWith("invariant closed-references: "));
}

TEST_F(Invariants, TrueHostsFiresOnAnInventedHost) {
  PushFromFaultyServer(ResourcesWith("10.0.0.2"));
  EXPECT_THAT(Violation(), testing::AllOf(StartsWith("invariant true-hosts: "),
                                          testing::HasSubstr("never a ready")));
}

TEST_F(Invariants, TrueHostsFiresOnAHostOutsideTheWhitelist) {
  scenario_.controller.gateway.whitelist.emplace();
  Must(world_.Inject({FaultKind::kXdsDisconnect}));
  EXPECT_THAT(Violation(), testing::AllOf(StartsWith("invariant true-hosts: "),
                                          testing::HasSubstr("whitelist")));
}

TEST_F(Invariants, ModestWritesFiresWhenTheReadyTimeMoves) {
  Write("gateway/0", kube::Verb::kMergePatch, kube::kServices,
        "{metadata: {annotations: {kuscia.secretflow/ready-time: later}}}");
  EXPECT_THAT(Violation(), StartsWith("invariant modest-writes: "));
}

TEST_F(Invariants, ModestWritesFiresWhenAControllerDeletesEndpoints) {
  Write("controller/0", kube::Verb::kDelete, kube::kEndpoints, "{}");
  EXPECT_THAT(Violation(), StartsWith("invariant modest-writes: "));
}

TEST_F(Invariants, ConvergedFiresWhenAChangeNeverArrives) {
  PushFromFaultyServer({});
  Write("test", kube::Verb::kDelete, kube::kEndpoints, "{}");
  EXPECT_THAT(Violation(), testing::AllOf(StartsWith("invariant converged: "),
                                          testing::HasSubstr("service-web is out of date")));
}

TEST_F(Invariants, QuietFiresOnWritesThatNeverStop) {
  TaskGroup tasks(world_.loop());
  for (int i = 0; i < 60; ++i) {
    tasks.After(i * 30s, [this, i] {
      Write("test", kube::Verb::kMergePatch, kube::kServices,
            fmt::format("{{metadata: {{annotations: {{tick: '{}'}}}}}}", i));
    });
  }
  EXPECT_EQ(Violation(),
            "invariant quiet: test still writes Service default/web, 10m after the last step");
}

}  // namespace
}  // namespace scrim::tests
