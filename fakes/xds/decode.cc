#include "fakes/xds/decode.h"

#include <limits>

#include "base/tls.h"
#include "envoy/cluster.pb.h"
#include "envoy/connection_manager.pb.h"
#include "envoy/listener.pb.h"
#include "envoy/lua.pb.h"
#include "envoy/router.pb.h"
#include "envoy/tls.pb.h"
#include "envoy/upstream_http.pb.h"

namespace scrim::fakes {
namespace {

namespace filters = envoy::extensions::filters;
namespace tls = envoy::extensions::transport_sockets::tls::v3;
using EnvoyCluster = envoy::config::cluster::v3::Cluster;
using envoy::config::endpoint::v3::ClusterLoadAssignment;

template <typename Message>
Result<Message> Unpack(const google::protobuf::Any& any) {
  Message message;
  if (!any.UnpackTo(&message))
    return Fail("{} is not a {}", Quote(any.type_url()), message.GetTypeName());
  return message;
}

bool IsPositive(const google::protobuf::Duration& duration) {
  return duration.seconds() > 0 || duration.nanos() > 0;
}

Result<void> CheckTlsContext(const tls::CommonTlsContext& context) {
  Tls pem{.ca = context.validation_context().trusted_ca().inline_string()};
  for (const tls::TlsCertificate& certificate : context.tls_certificates()) {
    pem.certificate = certificate.certificate_chain().inline_string();
    pem.key = certificate.private_key().inline_string();
  }
  return CheckTls(pem);
}

Result<HostPort> ReadAddress(const envoy::config::core::v3::Address& address, bool allow_names) {
  const auto& socket = address.socket_address();
  if (socket.address().empty() || (!allow_names && !IpAddress::Parse(socket.address()))) {
    return Fail("{} is not an IP address", Quote(socket.address()));
  }
  if (!socket.has_port_value() || socket.port_value() > 65535)
    return Fail("{} has no valid port", socket.address());
  return HostPort{socket.address(), static_cast<int>(socket.port_value())};
}

Result<ProxyHosts> ReadHosts(const ClusterLoadAssignment& assignment, bool allow_names) {
  ProxyHosts hosts;
  std::map<std::uint32_t, std::uint64_t> weights;  // By priority.
  for (const auto& group : assignment.endpoints()) {
    const std::uint32_t weight = group.load_balancing_weight().value();
    if (group.has_load_balancing_weight() && weight == 0) return Fail("a locality has weight 0");
    if (group.priority() > 128) return Fail("a priority is above 128");
    weights[group.priority()] += weight;
    if (weights[group.priority()] > std::numeric_limits<std::uint32_t>::max())
      return Fail("the localities' weights overflow");
    for (const auto& endpoint : group.lb_endpoints()) {
      ASSIGN_OR_RETURN(const HostPort address,
                       ReadAddress(endpoint.endpoint().address(), allow_names));
      hosts[address] = {group.locality().region(), group.locality().zone()};
    }
  }
  return hosts;
}

Result<ProxyHosts> Read(const ClusterLoadAssignment& assignment) {
  return ReadHosts(assignment, false);
}

Result<std::optional<HttpVersion>> ReadHttpVersion(const EnvoyCluster& cluster) {
  using envoy::extensions::upstreams::http::v3::HttpProtocolOptions;
  const auto& all = cluster.typed_extension_protocol_options();
  const auto found = all.find(HttpProtocolOptions().GetTypeName());
  if (found == all.end()) return HttpVersion::kHttp1;
  ASSIGN_OR_RETURN(const auto options, Unpack<HttpProtocolOptions>(found->second));
  if (options.has_use_downstream_protocol_config()) return std::nullopt;
  return options.explicit_http_config().has_http2_protocol_options() ? HttpVersion::kHttp2
                                                                     : HttpVersion::kHttp1;
}

Result<ProxyCluster> Read(const EnvoyCluster& cluster) {
  if (cluster.has_connect_timeout() && !IsPositive(cluster.connect_timeout()))
    return Fail("connect_timeout must be above 0");
  for (const auto& check : cluster.health_checks()) {
    if (!IsPositive(check.timeout()) || !IsPositive(check.interval()) ||
        !check.has_healthy_threshold() || !check.has_unhealthy_threshold() ||
        !check.has_tcp_health_check()) {
      return Fail("a health check needs a kind, a timeout, an interval and both thresholds");
    }
  }
  if (cluster.has_transport_socket()) {
    ASSIGN_OR_RETURN(const auto context,
                     Unpack<tls::UpstreamTlsContext>(cluster.transport_socket().typed_config()));
    RETURN_IF_ERROR(CheckTlsContext(context.common_tls_context()));
  }
  ASSIGN_OR_RETURN(const std::optional<HttpVersion> version, ReadHttpVersion(cluster));
  if (cluster.type() != EnvoyCluster::EDS) {
    ASSIGN_OR_RETURN(ProxyHosts hosts,
                     ReadHosts(cluster.load_assignment(), cluster.type() != EnvoyCluster::STATIC));
    return ProxyCluster{.hosts = std::move(hosts), .version = version};
  }
  const auto& eds = cluster.eds_cluster_config();
  if (!eds.eds_config().has_ads()) return Fail("an EDS cluster needs an eds_config");
  return ProxyCluster{
      eds.service_name().empty() ? cluster.name() : eds.service_name(), {}, version};
}

Result<ProxyListener> Read(const envoy::config::listener::v3::Listener& message) {
  if (message.filter_chains_size() != 1 || message.filter_chains(0).filters_size() != 1) {
    return Fail("expected one filter chain with one filter");
  }
  const auto& chain = message.filter_chains(0);
  ASSIGN_OR_RETURN(const auto http,
                   Unpack<filters::network::http_connection_manager::v3::HttpConnectionManager>(
                       chain.filters(0).typed_config()));
  if (http.stat_prefix().empty() || !http.rds().config_source().has_ads())
    return Fail("the connection manager needs a stat_prefix and routes");
  ProxyListener listener{.route_table = http.rds().route_config_name(),
                         .tls = chain.has_transport_socket(),
                         .strips_trailing_host_dot = http.strip_trailing_host_dot()};
  ASSIGN_OR_RETURN(listener.address, ReadAddress(message.address(), false));
  int routers = 0;
  for (const auto& filter : http.http_filters()) {
    if (routers > 0) return Fail("the router must be the last filter");
    if (filter.typed_config().Is<filters::http::router::v3::Router>()) {
      ++routers;
      continue;
    }
    // The fake does not run Lua. The gateway's one script is tested against a real Envoy.
    RETURN_IF_ERROR(Unpack<filters::http::lua::v3::Lua>(filter.typed_config()));
    listener.sets_caller_from_certificate = true;
  }
  if (routers == 0) return Fail("the last filter must be the router");
  if (!listener.tls) return listener;
  ASSIGN_OR_RETURN(const auto context,
                   Unpack<tls::DownstreamTlsContext>(chain.transport_socket().typed_config()));
  if (context.common_tls_context().tls_certificates().empty())
    return Fail("a TLS listener needs a certificate");
  RETURN_IF_ERROR(CheckTlsContext(context.common_tls_context()));
  listener.requires_certificate = context.require_client_certificate().value();
  return listener;
}

Result<ProxyRoute> ReadRoute(const envoy::config::route::v3::Route& message) {
  ProxyRoute route{message.match().prefix(),
                   {},
                   message.route().cluster(),
                   static_cast<int>(message.direct_response().status()),
                   message.match().has_grpc()};
  if (!message.match().has_prefix()) return Fail("a route needs a path to match");
  if (route.cluster.empty() && (route.status < 200 || route.status > 599))
    return Fail("a route needs a cluster or a status");
  for (const auto& header : message.match().headers()) {
    if (header.name().empty() || !header.string_match().has_exact())
      return Fail("a header match needs a name and a value");
    route.headers[Lowercase(header.name())] = header.string_match().exact();
  }
  return route;
}

Result<ProxyRouteTable> Read(const envoy::config::route::v3::RouteConfiguration& message) {
  ProxyRouteTable table;
  for (const auto& host : message.virtual_hosts()) {
    if (host.name().empty() || host.domains().empty())
      return Fail("a virtual host needs a name and a domain");
    for (const std::string& domain : host.domains()) {
      if (!table.domains.emplace(Lowercase(domain), table.virtual_hosts.size()).second)
        return Fail("domain {} is used twice", Quote(domain));
    }
    std::vector<ProxyRoute>& routes = table.virtual_hosts.emplace_back();
    for (const auto& route : host.routes()) {
      ASSIGN_OR_RETURN(routes.emplace_back(), ReadRoute(route));
    }
  }
  return table;
}

template <typename Message>
Result<DecodedResource> DecodeAs(const std::string& bytes,
                                 const std::string& (Message::*name_of)() const) {
  Message message;
  if (!message.ParseFromString(bytes)) return Fail("the bytes are not a {}", message.GetTypeName());
  const std::string& name = (message.*name_of)();
  if (name.empty()) return Fail("a {} has no name", message.GetTypeName());
  auto content = Read(message);
  if (!content) return Fail("{}: {}", name, content.error().message);
  return DecodedResource{name, std::move(*content)};
}

}  // namespace

Result<DecodedResource> DecodeResource(xds::ResourceType type, const std::string& bytes) {
  if (type == xds::ResourceType::kClusters) return DecodeAs(bytes, &EnvoyCluster::name);
  if (type == xds::ResourceType::kEndpoints)
    return DecodeAs(bytes, &ClusterLoadAssignment::cluster_name);
  if (type == xds::ResourceType::kListeners)
    return DecodeAs(bytes, &envoy::config::listener::v3::Listener::name);
  return DecodeAs(bytes, &envoy::config::route::v3::RouteConfiguration::name);
}

}  // namespace scrim::fakes
