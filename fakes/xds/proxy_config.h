#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/ip_address.h"
#include "base/text.h"
#include "locality/locality.h"

// What a simulated Envoy keeps of its resources: enough to route a request.
namespace scrim::fakes {

using ProxyHosts = std::map<HostPort, locality::Locality>;

enum class HttpVersion { kHttp1, kHttp2 };

struct ProxyListener {
  HostPort address;
  std::string route_table;
  bool tls = false;
  bool requires_certificate = false;
  bool sets_caller_from_certificate = false;  // Replaces the caller header.
  bool strips_trailing_host_dot = false;
};

struct ProxyRoute {
  std::string prefix;
  StringMap headers;    // By lower-case name. A request must match each exactly.
  std::string cluster;  // Empty for a direct response.
  int status = 0;
  bool only_grpc = false;
};

struct ProxyRouteTable {
  std::vector<std::vector<ProxyRoute>> virtual_hosts;
  std::map<std::string, std::size_t> domains;  // Lower-case domain to virtual host index.
};

struct ProxyCluster {
  std::string assignment;  // Empty if the hosts are inline.
  ProxyHosts hosts;
  std::optional<HttpVersion> version = HttpVersion::kHttp1;  // Empty to use the caller's.
};

struct ProxyConfig {
  std::map<std::string, ProxyListener> listeners;
  std::map<std::string, ProxyRouteTable> route_tables;
  std::map<std::string, ProxyCluster> clusters;  // Only those that are warm.
  std::map<std::string, ProxyHosts> assignments;
};

struct ProxyRequest {
  enum class ListenerSide { kInternal, kExternal };

  ListenerSide listener = ListenerSide::kInternal;
  std::string host;
  std::string path = "/";
  StringMap headers;
  std::string certificate_name;  // Empty for a client without a certificate.
  HttpVersion version = HttpVersion::kHttp1;
};

struct RoutingResult {
  static constexpr int kRefused = 0;  // No connection, or no TLS handshake.
  static constexpr int kForwarded = 200;

  int status = kRefused;
  ProxyHosts hosts;                           // If forwarded, every host that may receive it.
  std::string failure_reason;                 // Set if it is not forwarded.
  HttpVersion version = HttpVersion::kHttp1;  // The version used towards the host.
};

/// What Envoy would do with the request, if every host is healthy. A client with a certificate uses
/// the listener's `-tls` counterpart, if there is one.
RoutingResult Route(const ProxyConfig& config, const ProxyRequest& request);

/// The clusters that routes name, but that are missing or still warming.
std::set<std::string> MissingClusters(const ProxyConfig& config);

}  // namespace scrim::fakes
