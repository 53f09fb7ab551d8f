#include "observe_gateway.h"

#include "base/hash.h"
#include "fakes/xds/decode.h"
#include "gateway/input_snapshot.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

std::string Show(const naive::RoutingAnswer& answer) {
  return fmt::format("{} [{}]", answer.status, Join({answer.hosts.begin(), answer.hosts.end()}));
}

std::string CompareOn(const fakes::ProxyConfig& config, const naive::ClusterSpec& cluster,
                      const std::string& host, const std::string& caller) {
  for (const int port : {0, 80, 443, 9090, 7777}) {
    const naive::RoutingAnswer want =
        naive::ExpectedAnswer(cluster, port == 443, host, port, caller);
    const naive::RoutingAnswer have =
        ActualAnswer(config, port == 443 ? ListenerSide::kExternal : ListenerSide::kInternal, host,
                     port, caller);
    if (want != have)
      return fmt::format("{}:{} from {}: want {}, have {}", host, port, Quote(caller), Show(want),
                         Show(have));
  }
  return "";
}

}  // namespace

xds::ResourceUpdate TranslateFromScratch(const naive::ClusterSpec& cluster,
                                         EndpointsLayout layout) {
  gateway::InputSnapshot inputs;
  for (const Json& object : ObjectsOf(cluster, layout))
    Must(Decode(object, [&](const Field& field) { inputs.Add(field); }));
  gateway::GatewaySettings settings = SettingsOf(cluster.flags);
  if (layout == EndpointsLayout::kEndpoints)
    settings.endpoints_source = gateway::EndpointsSource::kEndpoints;
  return gateway::TranslateAll(inputs.PlanAll(settings), settings);
}

StringMap VersionsAndBytes(const xds::ResourceUpdate& resources) {
  StringMap contents;
  for (const auto& [id, resource] : resources)
    contents[xds::NameOf(id.type) + "/" + id.name] = Hex(resource->hash) + resource->bytes;
  return contents;
}

fakes::ProxyConfig ToProxyConfig(const xds::ResourceUpdate& resources) {
  fakes::ProxyConfig config;
  for (const auto& [id, resource] : resources) {
    if (resource->only_by_name) continue;
    auto [name, content] = Must(fakes::DecodeResource(id.type, resource->bytes));
    if (id.type == xds::ResourceType::kClusters)
      config.clusters[name] = std::get<fakes::ProxyCluster>(content);
    if (id.type == xds::ResourceType::kEndpoints)
      config.assignments[name] = std::get<fakes::ProxyHosts>(content);
    if (id.type == xds::ResourceType::kListeners)
      config.listeners[name] = std::get<fakes::ProxyListener>(content);
    if (id.type == xds::ResourceType::kRoutes)
      config.route_tables[name] = std::get<fakes::ProxyRouteTable>(content);
  }
  return config;
}

naive::RoutingAnswer ActualAnswer(const fakes::ProxyConfig& config, ListenerSide listener,
                                  const std::string& host, int port, const std::string& caller) {
  fakes::ProxyRequest request{listener, port == 0 ? host : fmt::format("{}:{}", host, port)};
  if (!caller.empty()) request.headers["Kuscia-Source"] = caller;
  const fakes::RoutingResult result = fakes::Route(config, request);
  naive::RoutingAnswer answer{result.status};
  for (const auto& [address, locality] : result.hosts)
    answer.hosts.insert(fmt::format("{} {} {}", address.host, address.port, locality.zone));
  return answer;
}

std::string FirstDisagreement(const fakes::ProxyConfig& config, const naive::ClusterSpec& cluster) {
  for (const std::string& name : kNames) {
    std::set<std::string> callers{""};
    for (const naive::Service& service : cluster.services) {
      if (service.name == name)
        callers.insert(service.domain_scope || service.callers.empty() ? service.ns
                                                                       : service.callers[0]);
    }
    Strings hosts{name};
    for (const std::string& ns : kNamespaces) hosts.push_back(fmt::format("{}.{}.svc", name, ns));
    hosts.push_back(hosts[1] + ".cluster.local.");
    for (const std::string& host : hosts) {
      for (const std::string& caller : callers) {
        if (std::string found = CompareOn(config, cluster, host, caller); !found.empty())
          return found;
      }
    }
  }
  return "";
}

}  // namespace scrim::tests
