#pragma once

#include <vector>

#include "gateway/backend.h"
#include "gateway/settings.h"
#include "xds/resource.h"

namespace scrim::gateway {

/// The HTTP filter that replaces the caller header with the name in the client's certificate.
inline constexpr const char* kCallerFilter = "scrim.caller_from_certificate";

/// Envoy's listeners. They depend on no Service, so changing a Service never drains connections.
std::vector<xds::ResourcePtr> MakeListeners(const GatewaySettings& settings);

/// What a gRPC client asks for when it dials `xds:///<name>.<namespace>.svc:<port>`.
xds::ResourcePtr MakeProxylessGrpcListener(const Backend& backend, const BackendPort& port);

}  // namespace scrim::gateway
