#pragma once

#include <array>
#include <string>

#include "gateway/backend.h"
#include "gateway/settings.h"

namespace envoy::config::route::v3 {
class RouteConfiguration;
}

namespace scrim::gateway {

enum class ListenerSide { kInternal, kExternal };

inline constexpr std::array kListenerSides{ListenerSide::kInternal, ListenerSide::kExternal};

/// `internal` or `external`.
std::string NameOf(ListenerSide side);
std::string RouteTableName(ListenerSide side);

// Encoded protobuf messages merge when they are joined. A route table is therefore the bytes of
// every Service's virtual hosts followed by those of its base, and one Service's change encodes
// only that Service.

std::string EncodeVirtualHosts(const Backend& backend, ListenerSide side,
                               const GatewaySettings& settings);
std::string EncodeRouteTableBase(ListenerSide side, const GatewaySettings& settings);

/// Fills the route table that is inline in a proxyless gRPC client's listener.
void SetProxylessGrpcRoutes(envoy::config::route::v3::RouteConfiguration& table,
                            const Backend& backend, const BackendPort& port);

}  // namespace scrim::gateway
