#pragma once

#include "gateway/backend.h"
#include "gateway/settings.h"
#include "xds/resource.h"

namespace scrim::gateway {

inline constexpr const char* kGrpcCallsSuffix = "_grpc";

/// The names of the port's Envoy clusters, starting with `port.cluster`. A cluster has one HTTP
/// version, so an HTTP/1.1 port has a second cluster for gRPC calls, which keep their caller's
/// version. The two share the assignment.
Strings ClusterNamesOf(const BackendPort& port);

/// `name` is one of ClusterNamesOf(port).
xds::ResourcePtr MakeCluster(const std::string& name, const Backend& backend,
                             const BackendPort& port, const GatewaySettings& settings);

/// The port's cluster for proxyless gRPC clients, which reject Envoy's hash function and DNS
/// clusters. It shares the assignment with the Envoy clusters.
xds::ResourcePtr MakeProxylessGrpcCluster(const Backend& backend, const BackendPort& port);
std::string ProxylessGrpcClusterName(const BackendPort& port);

xds::ResourcePtr MakeAssignment(const xds::EncodedResource& cluster, const Hosts& hosts);

}  // namespace scrim::gateway
