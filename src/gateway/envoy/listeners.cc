#include "gateway/envoy/listeners.h"

#include "envoy/connection_manager.pb.h"
#include "envoy/listener.pb.h"
#include "envoy/lua.pb.h"
#include "envoy/router.pb.h"
#include "envoy/stream_log.pb.h"
#include "gateway/envoy/clusters.h"
#include "gateway/envoy/fields.h"
#include "gateway/envoy/routes.h"

namespace scrim::gateway {
namespace {

using envoy::config::listener::v3::Listener;
using envoy::extensions::filters::network::http_connection_manager::v3::HttpConnectionManager;

/// How long an external client has for the TLS handshake, and then for a request's headers.
constexpr Duration kEdgeTimeout = 10s;

// Envoy has no declarative way to read a common name. The script removes the header first, so that
// if it fails halfway the request has no caller name, rather than an unverified one.
constexpr std::string_view kCallerScript = R"(function envoy_on_request(request)
  request:headers():remove("{0}")
  local peer = request:streamInfo():downstreamSslConnection()
  local subject = peer:parsedSubjectPeerCertificate()
  local name = subject and subject:commonName() or ""
  if name == "" then name = peer:dnsSansPeerCertificate()[1] end
  if name then request:headers():add("{0}", name) end
end
)";

void AddFilter(HttpConnectionManager& http, const std::string& name,
               const google::protobuf::MessageLite& config) {
  auto& filter = *http.add_http_filters();
  filter.set_name(name);
  xds::Pack(config, *filter.mutable_typed_config());
}

void AddRouter(HttpConnectionManager& http) {
  AddFilter(http, "envoy.filters.http.router",
            envoy::extensions::filters::http::router::v3::Router());
}

// The path is logged without its query, which often holds a token.
void AddAccessLog(HttpConnectionManager& http, ListenerSide side) {
  const StringMap fields{{"time", "%START_TIME%"},
                         {"listener", NameOf(side)},
                         {"client", "%DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT%"},
                         {"method", "%REQ(:METHOD)%"},
                         {"path", "%PATH(NQ:PATH)%"},
                         {"protocol", "%PROTOCOL%"},
                         {"status", "%RESPONSE_CODE%"},
                         {"details", "%RESPONSE_CODE_DETAILS%"},
                         {"cluster", "%UPSTREAM_CLUSTER%"},
                         {"host", "%REQ(X-ENVOY-ORIGINAL-HOST?:AUTHORITY)%"},
                         {"endpoint", "%UPSTREAM_REMOTE_ADDRESS%"},
                         {"failure", "%UPSTREAM_TRANSPORT_FAILURE_REASON%"},
                         {"milliseconds", "%DURATION%"},
                         {"bytesReceived", "%BYTES_RECEIVED%"},
                         {"bytesSent", "%BYTES_SENT%"}};
  envoy::extensions::access_loggers::stream::v3::StdoutAccessLog output;
  auto& format = *output.mutable_log_format()->mutable_json_format()->mutable_fields();
  for (const auto& [name, value] : fields) format[name].set_string_value(value);
  auto& log = *http.add_access_log();
  log.set_name("envoy.access_loggers.stdout");
  xds::Pack(output, *log.mutable_typed_config());
}

// docs/gateway.md says where this departs from Envoy's advice for an edge, and why.
void SetEdgeSettings(HttpConnectionManager& http, const GatewaySettings& settings) {
  http.set_server_name("kuscia-gateway");
  http.mutable_use_remote_address()->set_value(true);
  http.set_xff_num_trusted_hops(settings.trusted_hops);
  http.mutable_normalize_path()->set_value(true);
  http.set_merge_slashes(true);
  SetField(http.mutable_request_headers_timeout(), kEdgeTimeout);
  auto& http2 = *http.mutable_http2_protocol_options();
  http2.mutable_max_concurrent_streams()->set_value(1024);
  http2.mutable_initial_stream_window_size()->set_value(1 << 20);
  http2.mutable_initial_connection_window_size()->set_value(1 << 20);
}

HttpConnectionManager MakeConnectionManager(ListenerSide side, const Tls& tls,
                                            const GatewaySettings& settings) {
  HttpConnectionManager http;
  http.set_stat_prefix(NameOf(side) + "_http");
  http.mutable_rds()->set_route_config_name(RouteTableName(side));
  SetToAds(http.mutable_rds()->mutable_config_source());
  http.add_upgrade_configs()->set_upgrade_type("websocket");
  if (side == ListenerSide::kInternal) {
    http.mutable_http_protocol_options()->set_accept_http_10(true);
    http.mutable_http2_protocol_options()->set_allow_connect(true);
  } else {
    SetEdgeSettings(http, settings);
  }
  http.set_strip_trailing_host_dot(true);
  if (settings.access_log) AddAccessLog(http, side);
  if (!tls.ca.empty()) {
    envoy::extensions::filters::http::lua::v3::Lua lua;
    lua.mutable_default_source_code()->set_inline_string(fmt::format(kCallerScript, kCallerHeader));
    AddFilter(http, kCallerFilter, lua);
  }
  AddRouter(http);
  return http;
}

xds::ResourcePtr MakeListener(const std::string& name, ListenerSide side, const HostPort& address,
                              const Tls& tls, const GatewaySettings& settings) {
  Listener listener;
  listener.set_name(name);
  SetField(listener.mutable_address(), address);
  listener.mutable_address()->mutable_socket_address()->set_ipv4_compat(address.host == "::");
  if (side == ListenerSide::kExternal) {
    auto& option = *listener.add_socket_options();
    option.set_description("SOL_SOCKET, SO_KEEPALIVE on Linux");
    option.set_level(1);
    option.set_name(9);
    option.set_int_value(1);
  }
  auto& chain = *listener.add_filter_chains();
  auto& filter = *chain.add_filters();
  filter.set_name("envoy.filters.network.http_connection_manager");
  xds::Pack(MakeConnectionManager(side, tls, settings), *filter.mutable_typed_config());
  if (!tls.certificate.empty()) {
    envoy::extensions::transport_sockets::tls::v3::DownstreamTlsContext context;
    SetField(context.mutable_common_tls_context(), tls, settings.certificates.are_paths);
    context.mutable_common_tls_context()->add_alpn_protocols("h2");
    context.mutable_common_tls_context()->add_alpn_protocols("http/1.1");
    context.mutable_require_client_certificate()->set_value(!tls.ca.empty());
    SetTls(chain.mutable_transport_socket(), context);
    if (side == ListenerSide::kExternal)
      SetField(chain.mutable_transport_socket_connect_timeout(), kEdgeTimeout);
  }
  return xds::MakeVersioned({{xds::ResourceType::kListeners, name}, xds::Encode(listener)});
}

}  // namespace

std::vector<xds::ResourcePtr> MakeListeners(const GatewaySettings& settings) {
  const Certificates& certificates = settings.certificates;
  std::vector listeners{MakeListener("internal-listener", ListenerSide::kInternal,
                                     settings.internal_address, {}, settings),
                        MakeListener("external-listener", ListenerSide::kExternal,
                                     settings.external_address, certificates.external, settings)};
  if (!certificates.internal.certificate.empty()) {
    listeners.push_back(MakeListener("internal-listener-tls", ListenerSide::kInternal,
                                     settings.internal_tls_address, certificates.internal,
                                     settings));
  }
  return listeners;
}

xds::ResourcePtr MakeProxylessGrpcListener(const Backend& backend, const BackendPort& port) {
  HttpConnectionManager http;
  SetProxylessGrpcRoutes(*http.mutable_route_config(), backend, port);
  AddRouter(http);
  Listener listener;
  listener.set_name(fmt::format("{}:{}", backend.names.front(), port.number));
  xds::Pack(http, *listener.mutable_api_listener()->mutable_api_listener());
  return xds::MakeVersioned({{xds::ResourceType::kListeners, listener.name()},
                             xds::Encode(listener),
                             {ProxylessGrpcClusterName(port)},
                             true});
}

}  // namespace scrim::gateway
