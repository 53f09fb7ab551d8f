#include "app/controller/controller.h"

#include "fakes/runtime/memory_files.h"
#include "fakes/xds/fake_proxy.h"
#include "kube/meta.h"
#include "locality/watched_node_labels.h"
#include "tests/support/fake_api_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

/// One replica and one proxy, with a Service `web` that has a host on the node `a`.
class GatewayController : public testing::Test {
 protected:
  void Start(const Strings& arguments = {}) {
    sim_.Put(Yaml(
        "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}"));
    sim_.Put(Yaml(R"({apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4,
                      metadata: {name: web, labels: {kubernetes.io/service-name: web}},
                      ports: [{port: 80}], endpoints: [{addresses: [10.0.0.1], nodeName: a}]})"));
    app::ControllerOptions options;
    Flags flags("test", "");
    options.AddTo(flags);
    options.enabled = {.gameservers = false, .apiserver = false};
    Must(flags.Parse(arguments));
    controller_ = std::make_unique<app::Controller>(
        app::Controller::Dependencies{sim_.env(), sim_.api, &nodes_, files_},
        Must(app::ControllerConfig::Load(options, files_)), "me");
    pushes_ = proxy_.OnPush([this](const fakes::Push& /*push*/) { ++push_count_; });
  }

  std::string Stored(const kube::Resource& resource, const std::string& name) {
    return Dump(sim_.server.store().Find(resource, {"default", name}));
  }

  FakeApiFixture sim_;
  fakes::MemoryFiles files_;
  locality::WatchedNodeLabels nodes_{sim_.env(), sim_.api};
  std::unique_ptr<app::Controller> controller_;
  fakes::FakeProxy proxy_{sim_.runtime, "proxy", xds::Variant::kDelta,
                          [this](auto sink) { controller_->ServeXds(std::move(sink)); }};
  int push_count_ = 0;
  Handle pushes_;
};

TEST_F(GatewayController, FailedReadyTimeWriteIsTriedAgain) {
  Start();
  while (!controller_->ready()) sim_.runtime.RunOnce(Time::max());
  sim_.SetFault(sim_.faults.down, 1);
  sim_.runtime.RunFor(5s);
  ASSERT_THAT(Stored(kube::kServices, "web"), testing::Not(testing::HasSubstr("ready-time")));
  sim_.SetFault(sim_.faults.down, 0);
  sim_.runtime.RunFor(10s);
  EXPECT_THAT(Stored(kube::kServices, "web"),
              testing::ContainsRegex("ready-time\":\"2030-01-01T00:00:..Z"));
}

TEST_F(GatewayController, FollowerServesButDoesNotWrite) {
  sim_.Put(
      Yaml("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: scrim-controller}, "
           "spec: {holderIdentity: other, leaseDurationSeconds: 600}}"));
  Start();
  const std::uint64_t before = sim_.server.store().revision();
  sim_.runtime.RunFor(1min);
  EXPECT_EQ(fakes::Route(proxy_.config(), {.host = "web"}).status, 200);
  EXPECT_EQ(sim_.server.store().revision(), before);
}

// https://github.com/envoyproxy/gateway/issues/10018
TEST_F(GatewayController, RelistAndIrrelevantChangesPushNothing) {
  Start();
  sim_.runtime.RunFor(1s);
  push_count_ = 0;
  sim_.server.store().Compact();
  sim_.faults.drop_watches.Emit();
  sim_.Put(
      Yaml("{apiVersion: v1, kind: Service, metadata: {name: web, labels: {team: red}}, spec: "
           "{ports: [{port: 80}]}}"));
  sim_.Put(Yaml("{apiVersion: v1, kind: Node, metadata: {name: a, labels: {size: large}}}"));
  sim_.runtime.RunFor(1h);
  EXPECT_EQ(push_count_, 0);
}

TEST_F(GatewayController, NodeThatARelistNoLongerHasLosesItsZone) {
  sim_.Put(
      Yaml("{apiVersion: v1, kind: Node, metadata: {name: a, labels: {topology.kubernetes.io/zone: "
           "eu-a}}}"));
  Start();
  const auto zone = [this] {
    return fakes::Route(proxy_.config(), {.host = "web"}).hosts.at({"10.0.0.1", 80}).zone;
  };
  sim_.runtime.RunFor(1s);
  EXPECT_EQ(zone(), "eu-a");
  sim_.faults.drop_watches.Emit();
  sim_.Remove(kube::kNodes, {.name = "a"});
  sim_.server.store().Compact();
  sim_.runtime.RunFor(5s);
  EXPECT_EQ(zone(), "");
}

TEST_F(GatewayController, CertificatesAreReloadedAndABadPairIsNot) {
  const auto write = [this](const std::string& certificate, const std::string& key) {
    Must(files_.Write("cert", certificate));
    Must(files_.Write("key", key));
  };
  const auto in_use = [this](xds::ResourceType type, const std::string& name) {
    return proxy_.resources().accepted(type).at(name).bytes;
  };
  const Tls first = MakeTls("first");
  const Tls second = MakeTls("second");
  write(first.certificate, first.key);
  Start(
      {"--upstream-cert=cert", "--upstream-key=key", "--external-cert=cert", "--external-key=key"});
  write(second.certificate, first.key);
  sim_.runtime.RunFor(10s);
  EXPECT_THAT(in_use(xds::ResourceType::kClusters, "service-web"),
              testing::HasSubstr(first.certificate));
  EXPECT_THAT(sim_.log, testing::HasSubstr("keeping the certificates in use"));
  write(second.certificate, second.key);
  sim_.runtime.RunFor(10s);
  EXPECT_THAT(in_use(xds::ResourceType::kClusters, "service-web"), testing::HasSubstr(second.key));
  EXPECT_THAT(in_use(xds::ResourceType::kListeners, "external-listener"),
              testing::HasSubstr(second.key));
  EXPECT_FALSE(proxy_.resources().warming());
}

TEST(GatewayOptions, WhitelistMistakesAreErrorsWithAPlace) {
  const auto load = [](const std::string& text) {
    fakes::MemoryFiles files({{"w", text}});
    return app::GatewayOptions{.whitelist_file = "w"}.Load(files);
  };
  EXPECT_EQ(ErrorOf(load("items:\n- address: 10.0.0.1\n  prots: [80]")),
            "--whitelist-file: w:3:3: unknown key \"prots\" (did you mean \"ports\"?)");
  EXPECT_THAT(ErrorOf(load("items: [{address: 10.0.0.0/33}]")),
              testing::HasSubstr("is not an IP address"));
  EXPECT_THAT(ErrorOf(load("items: [{address: '*.example'}]")),
              testing::HasSubstr("without wildcards"));
  EXPECT_THAT(ErrorOf(load("items: [{address: a, ports: [0]}]")),
              testing::HasSubstr("between 1 and 65535"));
  EXPECT_FALSE(Must(load("# nothing\n")).whitelist.value().Allows("10.0.0.1", {80}));
}

}  // namespace
}  // namespace scrim::tests
