#include <google/protobuf/text_format.h>

#include "envoy/cluster.pb.h"
#include "envoy/listener.pb.h"
#include "envoy/route.pb.h"
#include "fakes/xds/proxy_resources.h"
#include "kube/meta.h"
#include "tests/support/fake_api_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using envoy::config::cluster::v3::Cluster;
using envoy::config::endpoint::v3::ClusterLoadAssignment;
using envoy::config::route::v3::RouteConfiguration;

template <typename Message>
fakes::ReceivedResponse::ReceivedResource FromText(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return {message.SerializeAsString()};
}

template <typename Message>
std::string RejectionOf(xds::ResourceType type, const std::string& text) {
  return ErrorOf(fakes::DecodeResource(type, FromText<Message>(text).bytes));
}

TEST(FakeProxy, RejectsWhatEnvoyRejects) {
  using enum xds::ResourceType;
  EXPECT_EQ(RejectionOf<RouteConfiguration>(kRoutes,
                                            "name: 'r' virtual_hosts {name: 'a' domains: 'x'} "
                                            "virtual_hosts {name: 'b' domains: 'X'}"),
            "r: domain \"X\" is used twice");
  EXPECT_EQ(RejectionOf<ClusterLoadAssignment>(
                kEndpoints,
                "cluster_name: 'c' endpoints {lb_endpoints {endpoint {address {socket_address "
                "{address: 'a.example' port_value: 1}}}}}"),
            "c: \"a.example\" is not an IP address");
  EXPECT_EQ(RejectionOf<ClusterLoadAssignment>(
                kEndpoints, "cluster_name: 'c' endpoints {load_balancing_weight {}}"),
            "c: a locality has weight 0");
  EXPECT_EQ(RejectionOf<Cluster>(kClusters, "name: 'c' type: EDS"),
            "c: an EDS cluster needs an eds_config");
  EXPECT_THAT(RejectionOf<Cluster>(kClusters, "name: 'c' health_checks {tcp_health_check {}}"),
              testing::HasSubstr("a health check needs"));
  EXPECT_THAT(RejectionOf<Cluster>(kClusters, "name: 'c' connect_timeout {}"),
              testing::HasSubstr("above 0"));
  EXPECT_THAT(RejectionOf<RouteConfiguration>(kRoutes, "name: 'r' virtual_hosts {domains: 'x'}"),
              testing::HasSubstr("needs a name"));
  EXPECT_THAT(RejectionOf<ClusterLoadAssignment>(
                  kEndpoints,
                  "cluster_name: 'c' endpoints {lb_endpoints {endpoint {address {socket_address "
                  "{address: '10.0.0.1' port_value: 65536}}}}}"),
              testing::HasSubstr("no valid port"));
  EXPECT_THAT(
      RejectionOf<envoy::config::listener::v3::Listener>(
          kListeners,
          "name: 'l' filter_chains {filters {typed_config {type_url: "
          "'type.googleapis.com/"
          "envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager'}}}"),
      testing::HasSubstr("stat_prefix"));
  EXPECT_THAT(RejectionOf<envoy::config::listener::v3::Listener>(kListeners, "name: 'l'"),
              testing::HasSubstr("filter chain"));
}

TEST(FakeProxy, ChangedClusterWarmsUntilItGetsAFreshAssignment) {
  FakeApiFixture sim;
  fakes::ProxyResources proxy(sim.runtime, [] {});
  const auto send_cluster = [&](int seconds) {
    const std::string text = fmt::format(
        "name: 'c' type: EDS eds_cluster_config {{eds_config {{ads {{}}}}}} connect_timeout "
        "{{seconds: {}}}",
        seconds);
    Must(proxy.Accept(
        {.type = xds::ResourceType::kClusters, .resources = {FromText<Cluster>(text)}}, true));
    sim.runtime.RunFor(10s);
  };
  for (const int seconds : {1, 2}) {
    send_cluster(seconds);
    EXPECT_TRUE(proxy.warming());
    Must(proxy.Accept({.type = xds::ResourceType::kEndpoints,
                       .resources = {FromText<ClusterLoadAssignment>("cluster_name: 'c'")}},
                      false));
    sim.runtime.RunFor(1s);
    EXPECT_FALSE(proxy.warming());
  }
  send_cluster(2);
  EXPECT_FALSE(proxy.warming());
}

TEST(SimulatedRuntime, RunsTasksInOrderAndNeverADroppedOne) {
  fakes::SimulatedRuntime runtime(1);
  std::string order;
  const Timer late = runtime.After(2s, [&] { order += "c"; });
  Timer dropped = runtime.After(1500ms, [&] { order += "x"; });
  const Timer first = runtime.After(1s, [&] { order += "a"; });
  const Timer second = runtime.After(1s, [&] {
    order += "b";
    dropped = {};
  });
  EXPECT_EQ(order, "");
  runtime.RunFor(1min);
  EXPECT_EQ(order, "abc");
}

// Not in the contract suite: kube-apiserver 1.34 cannot serve such a watch from etcd 3.4.
TEST(FakeApi, WatchWithoutAVersionStartsWithWhatExists) {
  FakeApiFixture sim;
  sim.Put(Yaml("{apiVersion: v1, kind: Node, metadata: {name: a}}"));
  std::vector<kube::EventType> seen;
  const Handle watch =
      sim.api.Watch({.resource = kube::kNodes},
                    {[&](const kube::WatchEvent& event) { seen.push_back(event.type); }, nullptr});
  sim.runtime.RunFor(1s);
  EXPECT_THAT(seen, testing::ElementsAre(kube::EventType::kAdded));
}

TEST(FakeApi, OldVersionsAndContinueTokensExpireWhenTheLogIsFull) {
  FakeApiFixture sim;
  const auto write = [&](std::size_t i) {
    sim.Put(
        {{"apiVersion", "v1"}, {"kind", "Node"}, {"metadata", {{"name", fmt::format("n{}", i)}}}});
  };
  write(0);
  write(1);
  const Json page = Must(
      sim.server.Serve({.verb = kube::Verb::kList, .resource = kube::kNodes, .limit = 1}, "test"));
  for (std::size_t i = 2; i < fakes::ObjectStore::kLogSize + 3; ++i) write(i);
  const kube::Request next{.verb = kube::Verb::kList,
                           .resource = kube::kNodes,
                           .continue_token = StringAt(page, {"metadata", "continue"})};
  EXPECT_EQ(sim.server.Serve(next, "test").error().code, 410);
  int code = 0;
  const Handle watch = sim.api.Watch(
      {.resource = kube::kNodes,
       .resource_version = StringAt(page, {"metadata", "resourceVersion"})},
      {[](const kube::WatchEvent&) { FAIL(); }, [&](const auto& status) { code = status->code; }});
  sim.runtime.RunFor(1s);
  EXPECT_EQ(code, 410);
}

TEST(FakeApi, OldChangesGiveWayOnceTheLogHasItsLeastSize) {
  FakeApiFixture sim;
  const fakes::ObjectStore& store = sim.server.store();
  const auto write = [&] {
    sim.Put(kube::NewObject(kube::kNodes, {.name = fmt::format("n{}", store.revision())}));
  };
  for (int i = 0; i < 400; ++i) write();
  EXPECT_TRUE(store.HasChangesSince(store.revision() - 400));
  sim.runtime.RunFor(76s);
  write();
  const std::uint64_t oldest = store.revision() - fakes::ObjectStore::kLeastLogSize;
  EXPECT_TRUE(store.HasChangesSince(oldest));
  EXPECT_FALSE(store.HasChangesSince(oldest - 1));
}

TEST(FakeApi, TheLogGivesBackEachChangeAsItWasAnnounced) {
  FakeApiFixture sim;
  fakes::ObjectStore& store = sim.server.store();
  const fakes::Kind& nodes = *sim.server.kinds().Find(kube::kNodes);
  const auto describe = [](const fakes::StoreChange& change) {
    const auto text = [](const Json& object) { return object != nullptr ? Dump(object) : "-"; };
    return fmt::format("{} {} {}", change.revision, text(change.before), text(change.after));
  };
  const auto put = [&](const char* name, const Json& spec) {
    Json node = kube::NewObject(kube::kNodes, {.name = name});
    node["spec"] = spec;
    store.Put(nodes, node, "test");
  };
  put("a", Yaml("[0.1, 1.0, -1, 9007199254740993, é, null, {}, []]"));
  const std::uint64_t start = store.revision();
  Strings live;
  const Handle listening =
      store.OnChange([&](const fakes::StoreChange& change) { live.push_back(describe(change)); });
  put("a", "\xff");
  store.Remove(nodes, {.name = "a"}, "test");
  put("a", 3);
  put("b", 4);
  const fakes::Kind misspelt = nodes;  // A restored `kind: node` shares the collection.
  store.Put(misspelt, kube::NewObject(kube::kNodes, {.name = "a"}), "test");

  const auto since = [&](const std::string& name) {
    Strings logged;
    for (const fakes::StoreChange& change : store.ChangesSince(start, nodes, name))
      logged.push_back(describe(change));
    return logged;
  };
  EXPECT_EQ(since(""), live);
  EXPECT_EQ(since("b"), Strings{live.at(3)});
  EXPECT_TRUE(store.ChangesSince(start, *sim.server.kinds().Find(kube::kPods)).empty());
}

}  // namespace
}  // namespace scrim::tests
