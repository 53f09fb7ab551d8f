#include "gateway/envoy/routes.h"

#include "envoy/previous_hosts.pb.h"
#include "envoy/reverse_bridge.pb.h"
#include "envoy/route.pb.h"
#include "gateway/envoy/clusters.h"
#include "gateway/envoy/fields.h"

namespace scrim::gateway {
namespace {

using envoy::config::route::v3::HeaderMatcher;
using envoy::config::route::v3::Route;
using envoy::config::route::v3::RouteConfiguration;
using envoy::config::route::v3::VirtualHost;

Route RouteTo(const std::string& cluster) {
  Route route;
  route.mutable_match()->set_prefix("/");
  route.mutable_route()->set_cluster(cluster);

  return route;
}

/// Each caller gets a route of its own. A caller that matches none gets 404.
void AddRoutes(VirtualHost& host, const Route& route, const Backend& backend,
               void (*match)(HeaderMatcher&, const std::string& caller)) {
  if (!backend.callers) {
    *host.add_routes() = route;
    return;
  }
  for (const std::string& caller : *backend.callers) {
    Route& for_caller = *host.add_routes();
    for_caller = route;
    match(*for_caller.mutable_match()->add_headers(), caller);
  }
}

void MatchCallerForEnvoy(HeaderMatcher& header, const std::string& caller) {
  header.set_name(kCallerHeader);
  header.mutable_string_match()->set_exact(caller);
}

// gRPC sends header names in lower case and compares them case-sensitively. Version 1.51 rejects
// `string_match`.
void MatchCallerForGrpc(HeaderMatcher& header, const std::string& caller) {
  header.set_name(Lowercase(kCallerHeader));
  header.set_exact_match(caller);
}

Route& AddNotFound(VirtualHost& host) {
  Route& route = *host.add_routes();
  route.mutable_match()->set_prefix("/");
  route.mutable_direct_response()->set_status(404);
  return route;
}

Route MakeEnvoyRoute(const Backend& backend, const std::string& cluster, ListenerSide side,
                     const GatewaySettings& settings) {
  Route route = RouteTo(cluster);
  auto& action = *route.mutable_route();
  action.add_hash_policy()->mutable_header()->set_header_name(backend.hash_header);
  action.mutable_auto_host_rewrite()->set_value(true);
  // Zero turns these limits off: a stream may last for as long as it is not idle.
  SetField(action.mutable_timeout(), 0s);
  SetField(action.mutable_max_stream_duration()->mutable_max_stream_duration(), 0s);
  SetField(action.mutable_max_stream_duration()->mutable_grpc_timeout_header_max(), 0s);
  SetField(action.mutable_idle_timeout(), settings.idle_timeout);
  if (side == ListenerSide::kInternal) {
    envoy::extensions::filters::http::grpc_http1_reverse_bridge::v3::FilterConfigPerRoute bridge;
    bridge.set_disabled(true);
    xds::Pack(
        bridge,
        (*route.mutable_typed_per_filter_config())["envoy.filters.http.grpc_http1_reverse_bridge"]);
  }
  return route;
}

void SetHeader(envoy::config::core::v3::HeaderValueOption* option, const std::string& key,
               const std::string& value) {
  option->mutable_header()->set_key(key);
  option->mutable_header()->set_value(value);
}

// Only requests that no host has processed are retried, so retrying is safe for any method.
void SetRetries(envoy::config::route::v3::RetryPolicy& policy) {
  policy.set_retry_on("connect-failure,refused-stream,reset-before-request");
  policy.mutable_num_retries()->set_value(3);
  auto& predicate = *policy.add_retry_host_predicate();
  predicate.set_name("envoy.retry_host_predicates.previous_hosts");
  xds::Pack(envoy::extensions::retry::host::previous_hosts::v3::PreviousHostsPredicate(),
            *predicate.mutable_typed_config());
  // Each attempt takes the hash ring's next entry. With two hosts, that is the same host half of
  // the time.
  policy.set_host_selection_retry_max_attempts(32);
}

/// Many frameworks read `_` in a header's name as `-`.
void RemoveHeaderInEverySpelling(RouteConfiguration& table, const std::string& header,
                                 std::size_t from = 0) {
  const std::size_t dash = header.find('-', from);
  if (dash == std::string::npos) return table.add_request_headers_to_remove(header);
  RemoveHeaderInEverySpelling(table, header, dash + 1);
  RemoveHeaderInEverySpelling(table, std::string(header).replace(dash, 1, "_"), dash + 1);
}

/// Removes the request headers that an external client may have forged.
void SanitizeHeaders(RouteConfiguration& table, const GatewaySettings& settings) {
  // Envoy would only append to this header, and most backends trust its first entry.
  RemoveHeaderInEverySpelling(table, "x-forwarded-for");
  SetHeader(table.add_request_headers_to_add(), "x-forwarded-for",
            "%DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT%");
  if (settings.trusted_hops == 0) {
    for (const char* header : {"forwarded", "x-forwarded-host", "x-real-ip"})
      RemoveHeaderInEverySpelling(table, header);
  }
  table.add_request_headers_to_remove("kuscia_source");
  if (!settings.TrustsExternalCallerHeader())
    table.add_request_headers_to_remove(Lowercase(kCallerHeader));
}

}  // namespace

std::string NameOf(ListenerSide side) {
  return side == ListenerSide::kInternal ? "internal" : "external";
}

std::string RouteTableName(ListenerSide side) { return NameOf(side) + "-route"; }

std::string EncodeVirtualHosts(const Backend& backend, ListenerSide side,
                               const GatewaySettings& settings) {
  if (side == ListenerSide::kExternal && backend.callers && !settings.TrustsExternalCallerHeader())
    return {};
  RouteConfiguration table;
  for (const BackendPort& port : backend.ports) {
    const bool first = &port == &backend.ports.front();
    VirtualHost& host = *table.add_virtual_hosts();
    host.set_name(port.cluster + "-" + NameOf(side));
    if (first) host.mutable_domains()->Add(backend.names.begin(), backend.names.end());
    // Envoy prefers an exact domain to a wildcard, so `:*` matches only the unlisted ports.
    for (const std::string& name : backend.names)
      host.add_domains(name + ":" + (first ? "*" : std::to_string(port.number)));
    SetRetries(*host.mutable_retry_policy());
    if (const std::string for_grpc = ClusterNamesOf(port).back(); for_grpc != port.cluster) {
      Route route = MakeEnvoyRoute(backend, for_grpc, side, settings);
      route.mutable_match()->mutable_grpc();
      AddRoutes(host, route, backend, MatchCallerForEnvoy);
    }
    AddRoutes(host, MakeEnvoyRoute(backend, port.cluster, side, settings), backend,
              MatchCallerForEnvoy);
  }
  return xds::Encode(table);
}

std::string EncodeRouteTableBase(ListenerSide side, const GatewaySettings& settings) {
  RouteConfiguration table;
  table.set_name(RouteTableName(side));
  SetHeader(table.add_response_headers_to_add(), "X-Accel-Buffering", "no");
  if (side == ListenerSide::kExternal) SanitizeHeaders(table, settings);
  VirtualHost& host = *table.add_virtual_hosts();
  host.set_name("default-virtual-host");
  host.add_domains("*");
  Route& route = AddNotFound(host);
  if (side == ListenerSide::kInternal) {
    SetHeader(route.add_response_headers_to_add(), "Kuscia-Error-Message-Internal",
              "no Service has this host name");
  }
  return xds::Encode(table);
}

void SetProxylessGrpcRoutes(RouteConfiguration& table, const Backend& backend,
                            const BackendPort& port) {
  table.set_name(ProxylessGrpcClusterName(port));
  VirtualHost& host = *table.add_virtual_hosts();
  host.set_name(ProxylessGrpcClusterName(port));
  host.add_domains("*");

  AddRoutes(host, RouteTo(ProxylessGrpcClusterName(port)), backend, MatchCallerForGrpc);
  // gRPC would reject a virtual host without routes and keep admitting the old callers. It also
  // reports a call that matches no route as an internal error.
  if (backend.callers) AddNotFound(host);
}

}  // namespace scrim::gateway
