#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "envoy/cluster.pb.h"
#include "envoy/route.pb.h"
#include "gateway/input_snapshot.h"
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
StringMap ResourcesOfOtherServices(const naive::ClusterSpec& cluster,
                                   const naive::Service& service) {
  const xds::ResourceUpdate resources = TranslateFromScratch(cluster);
  StringMap parts = VersionsAndBytes(resources);
  for (const auto& table :
       AllOf<envoy::config::route::v3::RouteConfiguration>(resources, xds::ResourceType::kRoutes)) {
    parts.erase("routes/" + table.name());
    for (const auto& host : table.virtual_hosts())
      parts["hosts/" + host.name().substr(0, host.name().rfind('-')) + ":" + table.name()] =
          xds::Encode(host);
  }
  const bool home = service.ns == cluster.flags.namespaces[0];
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

RC_GTEST_PROP(Gateway, OrderMakesNoDifference, ()) {
  const naive::ClusterSpec cluster = AnyCluster(AnyFlags());
  RC_ASSERT(VersionsAndBytes(TranslateFromScratch(cluster, EndpointsLayout::kScrambled)) ==
            VersionsAndBytes(TranslateFromScratch(cluster, EndpointsLayout::kScrambled)));
}

RC_GTEST_PROP(Gateway, MembersAreExactlyTheModels, ()) {
  const naive::ClusterSpec cluster = AnyCluster(AnyFlags());
  RC_ASSERT(
      FirstDisagreement(ToProxyConfig(TranslateFromScratch(cluster, EndpointsLayout::kScrambled)),
                        cluster) == "");
}

RC_GTEST_PROP(Gateway, PartitionMakesNoDifference, ()) {
  const naive::ClusterSpec cluster = AnyCluster(AnyFlags());
  const StringMap plain = VersionsAndBytes(TranslateFromScratch(cluster));
  RC_ASSERT(VersionsAndBytes(TranslateFromScratch(cluster, EndpointsLayout::kScrambled)) == plain);
  RC_ASSERT(VersionsAndBytes(TranslateFromScratch(cluster, EndpointsLayout::kEndpoints)) == plain);
}

RC_GTEST_PROP(Gateway, EverySnapshotHasClosedReferences, ()) {
  const xds::ResourceUpdate resources = TranslateFromScratch(AnyCluster(AnyFlags()));
  const fakes::ProxyConfig config = ToProxyConfig(resources);
  RC_ASSERT(fakes::MissingClusters(config).empty());
  for (const auto& [name, cluster] : config.clusters)
    RC_ASSERT(cluster.assignment.empty() || config.assignments.contains(cluster.assignment));
  for (const auto& [name, listener] : config.listeners)
    RC_ASSERT(config.route_tables.contains(listener.route_table));
  for (const auto& [id, resource] : resources) {
    const xds::ResourceType needed = id.type == xds::ResourceType::kClusters
                                         ? xds::ResourceType::kEndpoints
                                         : xds::ResourceType::kClusters;
    for (const std::string& name : resource->dependencies)
      RC_ASSERT(resources.contains({needed, name}));
  }
}

RC_GTEST_PROP(Gateway, NamesAndDomainsNeverRepeat, ()) {
  const naive::ClusterSpec cluster = AnyCluster(AnyFlags());
  const xds::ResourceUpdate resources = TranslateFromScratch(cluster);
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
  const std::size_t base = TranslateFromScratch({cluster.flags}).size();
  std::size_t sum = base;
  for (const naive::Service& service : cluster.services)
    sum += TranslateFromScratch({cluster.flags, {service}}).size() - base;
  RC_ASSERT(resources.size() == sum);
}

RC_GTEST_PROP(Gateway, OneServiceLeavesTheOthersAlone, ()) {
  naive::ClusterSpec cluster = AnyCluster(AnyFlags());
  RC_PRE(!cluster.services.empty());
  const naive::Service last = cluster.services.back();
  const StringMap others = ResourcesOfOtherServices(cluster, last);
  cluster.services.back() = AnyService(last.ns, last.name);
  RC_ASSERT(ResourcesOfOtherServices(cluster, last) == others);
  cluster.services.back().protocol = "corrupt";
  RC_ASSERT(ResourcesOfOtherServices(cluster, last) == others);
  cluster.services.pop_back();
  RC_ASSERT(ResourcesOfOtherServices(cluster, last) == others);
}

RC_GTEST_PROP(Gateway, PodChurnChangesOnlyAssignments, ()) {
  naive::ClusterSpec cluster = AnyCluster(AnyFlags());
  const auto rest = [&] {
    StringMap contents = VersionsAndBytes(TranslateFromScratch(cluster));
    std::erase_if(contents,
                  [](const auto& entry) { return entry.first.starts_with("endpoints/"); });
    return contents;
  };
  const StringMap before = rest();
  for (naive::Service& service : cluster.services) service.pods = AnyPods(service);
  RC_ASSERT(rest() == before);
}

RC_GTEST_PROP(Gateway, NoHostEscapesTheWhitelist, ()) {
  naive::GatewayFlags flags = AnyFlags();
  if (!flags.whitelist) flags.whitelist = {{"10.0.0.0/24", {8080}}, {"0.0.0.0/0", {8081}}};
  const fakes::ProxyConfig config = ToProxyConfig(TranslateFromScratch(AnyCluster(flags)));
  for (const auto& [name, cluster] : config.clusters) {
    for (const auto& [host, locality] :
         cluster.assignment.empty() ? cluster.hosts : config.assignments.at(cluster.assignment)) {
      RC_ASSERT(naive::IsWhitelisted(flags, host.host, {host.port}));
    }
  }
}

RC_GTEST_PROP(Gateway, CallersMatchExactlyInListsOfAnyLength, ()) {
  naive::ClusterSpec cluster{
      {{"default"}},
      {{.ns = "default", .name = "a", .ports = {{"", 80}}, .domain_scope = RandomBelow(5) == 4}}};
  cluster.flags.trusts_caller_header = RandomBelow(2) == 1;
  Strings& listed = cluster.services[0].callers;
  for (int left = RandomBelow(5); left > 0; --left) listed.push_back(OneOf(kCallers));
  for (int left = OneOf<int>({0, 0, 1, 500}); left > 0; --left)
    listed.push_back(fmt::format("caller-{}", left));
  const fakes::ProxyConfig config = ToProxyConfig(TranslateFromScratch(cluster));
  Strings probes = kCallers;
  probes.insert(probes.end(),
                {"", "a", "alice2", "alice,b", "caller-1", "caller-500", "caller-501"});
  for (const std::string& caller : probes) {
    for (const ListenerSide listener : {ListenerSide::kInternal, ListenerSide::kExternal})
      RC_ASSERT(ActualAnswer(config, listener, "a", 0, caller).status ==
                naive::ExpectedAnswer(cluster, listener == ListenerSide::kExternal, "a", 0, caller)
                    .status);
  }
}

RC_GTEST_PROP(Gateway, AssignmentsSuitEveryClient, ()) {
  for (const auto& assignment : AllOf<envoy::config::endpoint::v3::ClusterLoadAssignment>(
           TranslateFromScratch(AnyCluster(AnyFlags()), EndpointsLayout::kScrambled),
           xds::ResourceType::kEndpoints)) {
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
  xds::ResourceUpdate resources = TranslateFromScratch(AnyCluster(AnyFlags()));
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
