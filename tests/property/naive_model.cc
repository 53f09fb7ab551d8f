#include "naive_model.h"

#include <algorithm>
#include <sstream>

namespace scrim::tests::naive {
namespace {

template <typename List, typename T>
bool Has(const List& list, const T& value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

/// The generated ranges all end where a dot or colon does, so they are prefixes of the text.
bool Covers(const std::string& rule, const std::string& address) {
  if (rule == "0.0.0.0/0") return address.starts_with("10.") || address.starts_with("192.");
  if (rule == "10.0.0.0/24") return address.starts_with("10.0.0.");
  if (rule == "10.0.0.0/16") return address.starts_with("10.0.");
  if (rule == "fd00::/64") return address.starts_with("fd00::");
  return rule == address;
}

std::vector<Port> TcpPorts(const Service& service) {
  std::vector<Port> ports = service.ports;
  std::erase_if(ports, [](const Port& port) { return port.udp; });
  return ports;
}

const Service* Find(const ClusterSpec& cluster, const std::string& ns, const std::string& name) {
  for (const Service& service : cluster.services) {
    if (service.ns == ns && service.name == name && Has(cluster.flags.namespaces, ns))
      return &service;
  }
  return nullptr;
}

const Service* ServiceForHost(const ClusterSpec& cluster, std::string host) {
  if (host.ends_with(".")) host.pop_back();
  if (host.ends_with(".svc.cluster.local")) host.resize(host.size() - 14);
  const std::string& home = cluster.flags.namespaces[0];
  const std::string name = host.substr(0, host.find('.'));
  if (name == host) return Find(cluster, home, name);
  const std::string ns = host.substr(name.size() + 1, host.size() - name.size() - 5);
  const Service* service = Find(cluster, ns, name);
  return service == nullptr && ns == "master" && cluster.flags.master ? Find(cluster, home, name)
                                                                      : service;
}

bool IsRouted(const GatewayFlags& flags, const Service& service) {
  std::set<int> numbers;
  for (const Port& port : TcpPorts(service)) numbers.insert(port.number);
  if (numbers.empty() ||
      !Has(std::vector<std::string>{"", "HTTP", "HTTPS", "GRPC", "GRPCS"}, service.protocol))
    return false;
  return service.external_name.empty() || (service.external_name != "localhost" &&
                                           IsWhitelisted(flags, service.external_name, numbers));
}

/// The target ports on which an address serves the given ports of the Service.
std::set<int> TargetPorts(const Service& service, const std::string& address,
                          const std::vector<Port>& ports) {
  std::set<int> targets;
  for (const Pod& pod : service.pods) {
    for (const Port& own : pod.ports) {
      for (const Port& port : ports) {
        if (pod.address == address && pod.ready && !own.udp && own.name == port.name)
          targets.insert(own.number);
      }
    }
  }
  return targets;
}

template <typename T = std::string>
T ValueAt(const nlohmann::json& object, const char* pointer, const T& fallback = {}) {
  return object.value(nlohmann::json::json_pointer(pointer), fallback);
}

std::vector<Port> ReadPorts(const nlohmann::json& holder) {
  std::vector<Port> ports;
  for (const nlohmann::json& port : holder.value("ports", nlohmann::json()))
    ports.push_back({port.value("name", ""), port["port"], port.value("protocol", "") == "UDP"});
  return ports;
}

Service ReadService(const nlohmann::json& object) {
  Service service{
      .ns = object["metadata"]["namespace"],
      .name = object["metadata"]["name"],
      .ports = ReadPorts(object["spec"]),
      .protocol = ValueAt(object, "/metadata/annotations/kuscia.secretflow~1protocol"),
      .domain_scope = ValueAt(object, "/metadata/labels/kuscia.secretflow~1port-scope") == "Domain",
      .external_name = ValueAt(object, "/spec/externalName")};
  std::string callers = ValueAt(object, "/metadata/annotations/kuscia.secretflow~1access-domain");
  std::replace(callers.begin(), callers.end(), ',', ' ');
  std::istringstream words(callers);
  for (std::string word; words >> word;) service.callers.push_back(word);
  return service;
}

}  // namespace

ClusterSpec ReadCluster(const GatewayFlags& flags, const std::vector<nlohmann::json>& objects) {
  ClusterSpec cluster{flags};
  for (const nlohmann::json& object : objects) {
    if (object["kind"] == "Service") cluster.services.push_back(ReadService(object));
    if (object["kind"] == "Node")
      cluster.zones[object["metadata"]["name"]] =
          ValueAt(object, "/metadata/labels/topology.kubernetes.io~1zone");
  }
  for (Service& service : cluster.services) {
    for (const nlohmann::json& slice : objects) {
      if (ValueAt(slice, "/metadata/labels/kubernetes.io~1service-name") != service.name ||
          slice["metadata"]["namespace"] != service.ns)
        continue;
      for (const nlohmann::json& endpoint : slice.value("endpoints", nlohmann::json()))
        service.pods.push_back({endpoint["addresses"][0], endpoint["nodeName"],
                                ValueAt(endpoint, "/conditions/ready", true), ReadPorts(slice)});
    }
  }
  return cluster;
}

bool IsWhitelisted(const GatewayFlags& flags, const std::string& address,
                   const std::set<int>& ports) {
  if (!flags.whitelist) return true;
  for (const WhitelistRule& rule : *flags.whitelist) {
    if (!Covers(rule.address, address)) continue;
    return rule.ports.empty() ||
           std::all_of(ports.begin(), ports.end(), [&](int port) { return Has(rule.ports, port); });
  }
  return false;
}

RoutingAnswer ExpectedAnswer(const ClusterSpec& cluster, bool external, const std::string& host,
                             int port, const std::string& caller) {
  const Service* service = ServiceForHost(cluster, host);
  if (service == nullptr || !IsRouted(cluster.flags, *service)) return {404};
  const bool restricted = service->domain_scope || !service->callers.empty();
  if (restricted && external && !cluster.flags.trusts_caller_header) return {404};
  const bool allowed = service->domain_scope
                           ? caller == service->ns
                           : service->callers.empty() || Has(service->callers, caller);
  if (!allowed) return {404};
  const std::vector<Port> ports = TcpPorts(*service);
  Port chosen = ports[0];
  for (const Port& other : ports) {
    if (other.number == port) chosen = other;
  }
  if (!service->external_name.empty())
    return {200, {service->external_name + " " + std::to_string(chosen.number) + " "}};
  RoutingAnswer answer;
  for (const Pod& pod : service->pods) {
    if (!IsWhitelisted(cluster.flags, pod.address, TargetPorts(*service, pod.address, ports)))
      continue;
    const auto zone = cluster.zones.find(pod.node);
    for (const int target : TargetPorts(*service, pod.address, {chosen})) {
      answer.hosts.insert(pod.address + " " + std::to_string(target) + " " +
                          (zone == cluster.zones.end() ? "" : zone->second));
    }
  }
  return answer.hosts.empty() ? RoutingAnswer{503} : answer;
}

}  // namespace scrim::tests::naive
