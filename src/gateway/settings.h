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

enum class EndpointsSource { kEndpointSlices, kEndpoints };

struct Certificates {
  Tls upstream;  // Towards the Services' hosts.
  Tls internal;  // Of the listeners.
  Tls external;

  bool operator==(const Certificates&) const = default;
};

struct Settings {
  Strings namespaces{"default"};
  bool master = false;
  std::string game_domain;  // Empty if GameServers get no host names.
  EndpointsSource endpoints_source = EndpointsSource::kEndpointSlices;
  std::optional<Whitelist> whitelist;
  bool allow_local_external_names = false;
  Duration idle_timeout = 60s;
  HostPort internal_address{"0.0.0.0", 80};
  HostPort internal_tls_address{"0.0.0.0", 443};
  HostPort external_address{"0.0.0.0", 1080};
  Certificates certificates;

  /// The namespace whose Services get the short names: the first that is named, or else `default`.
  std::string Home() const;
  bool Watches(const std::string& ns) const;
  bool UsesSlices() const { return endpoints_source == EndpointsSource::kEndpointSlices; }
  const kube::Resource& EndpointsResource() const;
};

}  // namespace scrim::gateway
