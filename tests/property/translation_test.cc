#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "draw.h"
#include "envoy/cluster.pb.h"
#include "envoy/route.pb.h"
#include "observe_gateway.h"

namespace scrim::tests {
namespace {

template <typename Message>
std::vector<Message> AllOf(const xds::ResourceUpdate& resources, xds::ResourceType type) {
  std::vector<Message> messages;
  for (const auto& [id, resource] : resources) {
    if (id.type == type) RC_ASSERT(messages.emplace_back().ParseFromString(resource->bytes));
  }
  return messages;
}

/// Every cluster, assignment and virtual host, except those of `service` and of the home
/// namespace's Service that it may take `<name>.master.svc` from.
StringMap ResourcesOfOtherServices(const GatewayCase& given, const naive::Service& service) {
  const xds::ResourceUpdate resources = TranslateToBytes(given);
  StringMap parts = VersionsAndBytes(given);
  for (const auto& table :
       AllOf<envoy::config::route::v3::RouteConfiguration>(resources, xds::ResourceType::kRoutes)) {
    parts.erase("routes/" + table.name());
    for (const auto& host : table.virtual_hosts())
      parts["hosts/" + host.name().substr(0, host.name().rfind('-')) + ":" + table.name()] =
          xds::Encode(host);
  }
  const bool home = service.ns == given.flags.namespaces[0];
  const std::string own = "service-" + service.name + (home ? "" : "." + service.ns);
  std::erase_if(parts, [&](const auto& part) {
    const std::string name = Split(Split(part.first, '/')[1], ':')[0];
    const bool conflict = service.ns == "master" && part.first.starts_with("hosts/") &&
                          name == "service-" + service.name;
    return conflict || name == own || name == "grpc-" + own || name == own + "_grpc" ||
           name == service.name + "." + service.ns + ".svc";
  });
  return parts;
}

harness::Objects WithoutKind(harness::Objects objects, const char* kind) {
  std::erase_if(objects, [kind](const nlohmann::json& object) { return object["kind"] == kind; });
  return objects;
}

harness::Objects Joined(harness::Objects first, const harness::Objects& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

RC_GTEST_PROP(Gateway, MembersAreExactlyTheModels, ()) {
  const GatewayCase given = AnyCase();
  RC_ASSERT(FirstDisagreement(Translate({given.flags, Scrambled(given.objects)}), given) == "");
}

RC_GTEST_PROP(Gateway, OrderAndPartitionMakeNoDifference, ()) {
  const auto [flags, objects] = AnyCase();
  const StringMap plain = VersionsAndBytes({flags, objects});
  RC_ASSERT(VersionsAndBytes({flags, Scrambled(objects)}) == plain);
  RC_ASSERT(VersionsAndBytes({flags, WithEndpointsKind(objects)}) == plain);
}

RC_GTEST_PROP(Gateway, EverySnapshotHasClosedReferences, ()) {
  using enum harness::XdsType;
  using Pointer = nlohmann::json::json_pointer;
  const GatewayCase given = AnyCase();
  const harness::Xds proxy = Translate(given);
  const auto clusters = proxy.Resources(kCluster);
  const auto assignments = proxy.Resources(kEndpoints);
  const auto tables = proxy.Resources(kRoute);
  for (const auto& [name, table] : tables) {
    for (const nlohmann::json& host : table["virtual_hosts"]) {
      for (const nlohmann::json& route : host["routes"]) {
        if (route.contains("route")) RC_ASSERT(clusters.contains(route["route"]["cluster"]));
      }
    }
  }
  for (const auto& [name, cluster] : clusters) {
    RC_ASSERT(cluster["type"] != "EDS" || assignments.contains(cluster.value(
                                              Pointer("/eds_cluster_config/service_name"), name)));
  }
  for (const auto& [name, listener] : proxy.Resources(kListener))
    RC_ASSERT(tables.contains(
        listener.at(Pointer("/filter_chains/0/filters/0/typed_config/rds/route_config_name"))));

  const xds::ResourceUpdate resources = TranslateToBytes(given);
  for (const auto& [id, resource] : resources) {
    const xds::ResourceType needed = id.type == xds::ResourceType::kClusters
                                         ? xds::ResourceType::kEndpoints
                                         : xds::ResourceType::kClusters;
    for (const std::string& name : resource->dependencies)
      RC_ASSERT(resources.contains({needed, name}));
  }
}

RC_GTEST_PROP(Gateway, NamesAndDomainsNeverRepeat, ()) {
  const auto [flags, objects] = AnyCase();
  const xds::ResourceUpdate resources = TranslateToBytes({flags, objects});
  for (const auto& table :
       AllOf<envoy::config::route::v3::RouteConfiguration>(resources, xds::ResourceType::kRoutes)) {
    std::set<std::string> seen;
    for (const auto& host : table.virtual_hosts()) {
      RC_ASSERT(seen.insert("name " + host.name()).second);
      for (const std::string& domain : host.domains())
        RC_ASSERT(seen.insert(Lowercase(domain)).second);
    }
  }
  // If two Services shared a resource name, the total would be less than the sum for each alone.
  const std::size_t base = TranslateToBytes({flags}).size();
  std::size_t sum = base;
  for (const nlohmann::json& object : objects) {
    if (object["kind"] == "Service")
      sum += TranslateToBytes({flags, harness::Objects(1, object)}).size() - base;
  }
  RC_ASSERT(resources.size() == sum);
}

RC_GTEST_PROP(Gateway, OneServiceLeavesTheOthersAlone, ()) {
  GatewayCase given = AnyCase();
  const std::vector<naive::Service> services =
      naive::ReadCluster(given.flags, given.objects).services;
  RC_PRE(!services.empty());
  const naive::Service& first = services[0];
  const StringMap others = ResourcesOfOtherServices(given, first);
  given.objects = Joined(
      given.objects, *harness::gen::Clusters(
                         {.namespaces = {first.ns}, .service_names = {first.name}, .nodes = {}}));
  RC_ASSERT(ResourcesOfOtherServices(given, first) == others);
  given.objects.emplace_back(nlohmann::json(
      given.objects[0]))["metadata"]["annotations"]["kuscia.secretflow/protocol"] = "corrupt";
  RC_ASSERT(ResourcesOfOtherServices(given, first) == others);
  std::erase_if(given.objects, [&first](const nlohmann::json& object) {
    return object["metadata"]["name"] == first.name && object["metadata"]["namespace"] == first.ns;
  });
  RC_ASSERT(ResourcesOfOtherServices(given, first) == others);
}

RC_GTEST_PROP(Gateway, PodChurnChangesOnlyAssignments, ()) {
  GatewayCase given = AnyCase();
  const auto rest = [&] {
    StringMap contents = VersionsAndBytes(given);
    std::erase_if(contents,
                  [](const auto& entry) { return entry.first.starts_with("endpoints/"); });
    return contents;
  };
  const StringMap before = rest();
  given.objects =
      Joined(WithoutKind(given.objects, "EndpointSlice"), *harness::gen::Slices(given.objects));
  RC_ASSERT(rest() == before);
}

RC_GTEST_PROP(Gateway, NoHostEscapesTheWhitelist, ()) {
  GatewayCase given = AnyCase();
  if (!given.flags.whitelist)
    given.flags.whitelist = {{"10.0.0.0/24", {8080}}, {"0.0.0.0/0", {8081}}};
  for (const harness::Endpoint& endpoint : Translate(given).Endpoints())
    RC_ASSERT(naive::IsWhitelisted(given.flags, endpoint.address, {endpoint.port}));
}

RC_GTEST_PROP(Gateway, CallersMatchExactlyInListsOfAnyLength, ()) {
  Strings listed;
  for (int left = RandomBelow(5); left > 0; --left) listed.push_back(OneOf(kCallers));
  for (int left = OneOf<int>({0, 0, 1, 500}); left > 0; --left)
    listed.push_back(fmt::format("caller-{}", left));
  nlohmann::json service = harness::Yaml(
      "{apiVersion: v1, kind: Service, metadata: {name: a, namespace: default}, spec: {ports: "
      "[{port: 80}]}}");
  service["metadata"]["annotations"]["kuscia.secretflow/access-domain"] = Join(listed, " , ");
  service["metadata"]["labels"]["kuscia.secretflow/port-scope"] =
      RandomBelow(5) == 4 ? "Domain" : "Cluster";
  const GatewayCase given{{.namespaces = {"default"}, .trusts_caller_header = RandomBelow(2) == 1},
                          harness::Objects(1, service)};
  const harness::Xds proxy = Translate(given);
  const naive::ClusterSpec cluster = naive::ReadCluster(given.flags, given.objects);
  Strings probes = kCallers;
  probes.insert(probes.end(),
                {"", "a", "alice2", "alice,b", "caller-1", "caller-500", "caller-501"});
  for (const std::string& caller : probes) {
    for (const bool external : {false, true})
      RC_ASSERT(ActualAnswer(proxy, external, "a", 0, caller).status ==
                naive::ExpectedAnswer(cluster, external, "a", 0, caller).status);
  }
}

RC_GTEST_PROP(Gateway, AssignmentsSuitEveryClient, ()) {
  const auto [flags, objects] = AnyCase();
  for (const auto& assignment : AllOf<envoy::config::endpoint::v3::ClusterLoadAssignment>(
           TranslateToBytes({flags, Scrambled(objects)}), xds::ResourceType::kEndpoints)) {
    std::set<std::string> seen;
    for (const auto& group : assignment.endpoints()) {
      RC_ASSERT(group.has_locality() && seen.insert(xds::Encode(group.locality())).second);
      RC_ASSERT(group.priority() == 0U && group.load_balancing_weight().value() >= 1U);
      for (const auto& endpoint : group.lb_endpoints()) {
        const auto& socket = endpoint.endpoint().address().socket_address();
        RC_ASSERT(IpAddress::Parse(socket.address()).has_value() && socket.port_value() >= 1U &&
                  socket.port_value() <= 65535U);
        RC_ASSERT(seen.insert(xds::Encode(socket)).second);
      }
    }
  }
}

RC_GTEST_PROP(Gateway, ClustersForGrpcFollowItsRules, ()) {
  using envoy::config::cluster::v3::Cluster;
  xds::ResourceUpdate resources = TranslateToBytes(AnyCase());
  std::erase_if(resources, [](const auto& entry) { return !entry.second->only_by_name; });
  for (const Cluster& cluster : AllOf<Cluster>(resources, xds::ResourceType::kClusters)) {
    const auto& groups = cluster.load_assignment().endpoints();
    const bool one_name = cluster.type() == Cluster::LOGICAL_DNS && groups.size() == 1 &&
                          groups[0].lb_endpoints_size() == 1;
    RC_ASSERT(one_name || (cluster.type() == Cluster::EDS &&
                           cluster.eds_cluster_config().eds_config().has_ads()));
    RC_ASSERT(cluster.ring_hash_lb_config().hash_function() == Cluster::RingHashLbConfig::XX_HASH &&
              !cluster.has_transport_socket());
  }
}

}  // namespace
}  // namespace scrim::tests
