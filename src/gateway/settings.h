#pragma once

#include <optional>
#include <string>

#include "base/duration.h"
#include "base/ip_address.h"
#include "base/tls.h"
#include "gateway/whitelist.h"
#include "kube/resource.h"

namespace scrim::gateway {

inline constexpr const char* kAllNamespaces = "*";
inline constexpr const char* kDefaultGameDomain = "gs";

enum class EndpointsSource { kEndpointSlices, kEndpoints };

struct Certificates {
  Tls upstream;  // For connections to the Services' hosts.
  Tls internal;  // This and `external` are for the listeners.
  Tls external;
  bool are_paths = false;  // Whether the fields above hold file paths instead of PEM.

  bool operator==(const Certificates&) const = default;
};

struct GatewaySettings {
  Strings namespaces{"default"};
  bool master = false;
  std::string cluster_domain = "cluster.local";
  std::string game_domain;  // Empty if GameServers get no host names.
  EndpointsSource endpoints_source = EndpointsSource::kEndpointSlices;
  std::optional<Whitelist> whitelist;
  bool allow_local_external_names = false;
  Duration idle_timeout = 60s;
  HostPort internal_address{"0.0.0.0", 80};
  HostPort internal_tls_address{"0.0.0.0", 443};
  HostPort external_address{"0.0.0.0", 1080};
  Certificates certificates;
  std::string system_roots = "/etc/ssl/certs/ca-certificates.crt";  // A path on Envoy's machine.
  std::int64_t trusted_hops = 0;  // Proxies in front of the external listener.
  bool trust_caller_header = false;
  bool access_log = false;

  /// Whether the caller header of a request on the external listener can be trusted.
  bool TrustsExternalCallerHeader() const {
    return trust_caller_header || !certificates.external.ca.empty();
  }

  /// The namespace whose Services get short names: the first listed other than `*`, or `default`.
  std::string HomeNamespace() const;
  bool Watches(const std::string& ns) const;
  bool UsesSlices() const { return endpoints_source == EndpointsSource::kEndpointSlices; }
  const kube::Resource& EndpointsResource() const;
};

}  // namespace scrim::gateway
