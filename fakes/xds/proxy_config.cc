#include "fakes/xds/proxy_config.h"

#include <algorithm>

namespace scrim::fakes {
namespace {

template <typename T>
const T* Lookup(const std::map<std::string, T>& map, const std::string& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

/// An exact domain, then the longest `*suffix`, then the longest `prefix*`, then `*`. A wildcard
/// stands for at least one character.
const std::size_t* FindVirtualHost(const ProxyRouteTable& table, const std::string& host) {
  Strings candidates{host};
  for (std::size_t i = 1; i < host.size(); ++i) candidates.push_back("*" + host.substr(i));
  for (std::size_t i = 1; i < host.size(); ++i)
    candidates.push_back(host.substr(0, host.size() - i) + "*");
  candidates.emplace_back("*");
  for (const std::string& domain : candidates) {
    if (const std::size_t* index = Lookup(table.domains, domain)) return index;
  }
  return nullptr;
}

StringMap HeadersAfterFilters(const ProxyRequest& request, const ProxyListener& listener) {
  StringMap headers;
  for (const auto& [name, value] : request.headers) {
    const auto [entry, is_first] = headers.try_emplace(Lowercase(name), Trim(value));
    if (!is_first) entry->second += "," + std::string(Trim(value));
  }
  if (listener.sets_caller_from_certificate) headers["kuscia-source"] = request.certificate_name;
  return headers;
}

std::string HostAfterFilters(const ProxyRequest& request, const ProxyListener& listener) {
  std::string host = Lowercase(request.host);
  const std::size_t end = std::min(host.rfind(':'), host.size());
  if (listener.strips_trailing_host_dot && end > 0 && host[end - 1] == '.') host.erase(end - 1, 1);
  return host;
}

bool IsGrpc(const StringMap& headers) {
  const std::string type = ValueOf(headers, "content-type");
  return type == "application/grpc" || type.starts_with("application/grpc+");
}

RoutingResult Forward(const ProxyConfig& config, const std::string& name,
                      HttpVersion caller_version) {
  const ProxyCluster* cluster = Lookup(config.clusters, name);
  if (cluster == nullptr) return {503, {}, "cluster " + name + " is missing"};
  const ProxyHosts* hosts = cluster->assignment.empty()
                                ? &cluster->hosts
                                : Lookup(config.assignments, cluster->assignment);
  if (hosts == nullptr || hosts->empty()) return {503, {}, "cluster " + name + " has no host"};
  return {RoutingResult::kForwarded, *hosts, "", cluster->version.value_or(caller_version)};
}

}  // namespace

RoutingResult Route(const ProxyConfig& config, const ProxyRequest& request) {
  const std::string name = request.listener == ProxyRequest::ListenerSide::kInternal
                               ? "internal-listener"
                               : "external-listener";
  const ProxyListener* listener = Lookup(config.listeners, name);
  const ProxyListener* tls_listener = Lookup(config.listeners, name + "-tls");
  if (tls_listener != nullptr && !request.certificate_name.empty()) listener = tls_listener;
  const ProxyRouteTable* table =
      listener == nullptr ? nullptr : Lookup(config.route_tables, listener->route_table);
  if (table == nullptr) return {.failure_reason = "the listener is not up"};
  if (listener->requires_certificate && request.certificate_name.empty())
    return {.failure_reason = "the listener wants a client certificate"};

  const std::size_t* index = FindVirtualHost(*table, HostAfterFilters(request, *listener));
  if (index == nullptr) return {404, {}, "no virtual host has this name"};
  const StringMap headers = HeadersAfterFilters(request, *listener);
  for (const ProxyRoute& route : table->virtual_hosts[*index]) {
    if (!request.path.starts_with(route.prefix) || !std::ranges::includes(headers, route.headers))
      continue;
    if (route.only_grpc && !IsGrpc(headers)) continue;
    return route.cluster.empty() ? RoutingResult{route.status, {}, "no Service has this name"}
                                 : Forward(config, route.cluster, request.version);
  }
  return {404, {}, "no route lets this caller in"};
}

std::set<std::string> MissingClusters(const ProxyConfig& config) {
  std::set<std::string> missing;
  for (const auto& [name, table] : config.route_tables) {
    for (const std::vector<ProxyRoute>& routes : table.virtual_hosts) {
      for (const ProxyRoute& route : routes) {
        if (!route.cluster.empty() && !config.clusters.contains(route.cluster))
          missing.insert(route.cluster);
      }
    }
  }
  return missing;
}

}  // namespace scrim::fakes
