#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/ip_address.h"
#include "kube/event.h"
#include "locality/locality.h"

namespace scrim::gateway {

// These label, annotation and header names are compatible with Kuscia's.
inline constexpr const char* kPortScopeLabel = "kuscia.secretflow/port-scope";
inline constexpr const char* kAccessDomainAnnotation = "kuscia.secretflow/access-domain";
inline constexpr const char* kProtocolAnnotation = "kuscia.secretflow/protocol";
inline constexpr const char* kReadyTimeAnnotation = "kuscia.secretflow/ready-time";
inline constexpr const char* kCallerHeader = "Kuscia-Source";

enum class UpstreamProtocol { kHttp, kHttps, kGrpc, kGrpcs, kH2c };

/// In the enum's order. The protocol annotation accepts all but the last.
inline const Strings kProtocolNames{"HTTP", "HTTPS", "GRPC", "GRPCS", "H2C"};

constexpr bool IsHttp2(UpstreamProtocol protocol) { return protocol >= UpstreamProtocol::kGrpc; }

/// One TCP port of a Service.
struct BackendPort {
  int number = 0;  // 0 for an ExternalName Service that lists no port.
  std::string cluster;
  UpstreamProtocol protocol = UpstreamProtocol::kHttp;

  bool operator==(const BackendPort&) const = default;
};

/// How a Service is routed: everything that stays the same when its Pods change.
struct Backend {
  kube::Key service;
  Strings names;                   // Host names without a port; `<name>.<namespace>.svc` is first.
  std::vector<BackendPort> ports;  // The first also serves requests with an unlisted port or none.
  std::optional<std::set<std::string>> callers;  // If unset, every caller is allowed.
  std::string hash_header;
  std::string external_name;  // If set, the only host, which is resolved through DNS.

  bool operator==(const Backend&) const = default;
};

struct Host {
  locality::Locality locality;
  HostPort address;

  auto operator<=>(const Host&) const = default;
};

/// Sorted, with each address once.
using Hosts = std::vector<Host>;

/// How the gateway serves one Service: the model between Kubernetes objects and xDS resources.
struct ServicePlan {
  std::optional<Backend> backend;  // Unset if the Service is not routed; a warning says why.
  std::vector<Hosts> hosts;        // For each of the backend's ports.
  std::vector<kube::Event> warnings;

  bool operator==(const ServicePlan&) const = default;

  bool HasHosts() const {
    return std::ranges::any_of(hosts, [](const Hosts& of_port) { return !of_port.empty(); });
  }
};

}  // namespace scrim::gateway
