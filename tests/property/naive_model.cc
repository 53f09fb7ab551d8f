#include "naive_model.h"

#include <algorithm>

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

}  // namespace

std::string NodeOf(const std::string& address) {
  return "node-" + address.substr(address.size() - 1);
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
    const auto zone = cluster.zones.find(NodeOf(pod.address));
    for (const int target : TargetPorts(*service, pod.address, {chosen})) {
      answer.hosts.insert(pod.address + " " + std::to_string(target) + " " +
                          (zone == cluster.zones.end() ? "" : zone->second));
    }
  }
  return answer.hosts.empty() ? RoutingAnswer{503} : answer;
}

}  // namespace scrim::tests::naive
