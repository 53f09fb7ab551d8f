#pragma once

#include "gateway/backend.h"
#include "gateway/settings.h"
#include "xds/resource.h"

namespace scrim::gateway {

xds::ResourcePtr MakeCluster(const Backend& backend, const BackendPort& port,
                             const Settings& settings);

/// The same for gRPC's own xDS clients, which reject Envoy's hash function and DNS clusters. It
/// shares the assignment.
xds::ResourcePtr MakeGrpcCluster(const Backend& backend, const BackendPort& port);
std::string GrpcClusterName(const BackendPort& port);

xds::ResourcePtr MakeAssignment(const xds::Resource& cluster, const Hosts& hosts);

}  // namespace scrim::gateway
