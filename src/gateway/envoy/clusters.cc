#include "gateway/envoy/clusters.h"

#include "envoy/cluster.pb.h"
#include "envoy/upstream_http.pb.h"
#include "gateway/envoy/fields.h"

namespace scrim::gateway {
namespace {

namespace tls = envoy::extensions::transport_sockets::tls::v3;
using envoy::config::cluster::v3::Cluster;
using envoy::config::endpoint::v3::ClusterLoadAssignment;
using envoy::config::endpoint::v3::LocalityLbEndpoints;

void SetHosts(ClusterLoadAssignment& assignment, const std::string& cluster, const Hosts& hosts) {
  assignment.set_cluster_name(cluster);
  LocalityLbEndpoints* group = nullptr;
  const locality::Locality* current = nullptr;
  for (const Host& host : hosts) {
    if (current == nullptr || *current != host.locality) {
      current = &host.locality;
      group = assignment.add_endpoints();
      group->mutable_locality()->set_region(current->region);
      group->mutable_locality()->set_zone(current->zone);
    }
    auto& endpoint = *group->add_lb_endpoints()->mutable_endpoint();
    SetField(endpoint.mutable_address(), host.address);
    // This becomes the Host header, where an IPv6 address needs its brackets.
    const std::string authority = host.address.ToString();
    endpoint.set_hostname(authority.substr(0, authority.rfind(':')));
    // gRPC skips a locality without a weight. This weight gives each host an equal share.
    group->mutable_load_balancing_weight()->set_value(group->lb_endpoints_size());
  }
}

Cluster NewCluster(const std::string& name, const Backend& backend, const BackendPort& port,
                   Cluster::DiscoveryType dns) {
  Cluster cluster;
  cluster.set_name(name);

  if (backend.external_name.empty()) {
    cluster.set_type(Cluster::EDS);
    SetToAds(cluster.mutable_eds_cluster_config()->mutable_eds_config());
    if (name != port.cluster) cluster.mutable_eds_cluster_config()->set_service_name(port.cluster);
    return cluster;
  }
  cluster.set_type(dns);
  cluster.set_dns_lookup_family(Cluster::V4_PREFERRED);
  Hosts hosts;
  if (port.number != 0) hosts.push_back({.address = {backend.external_name, port.number}});
  SetHosts(*cluster.mutable_load_assignment(), name, hosts);
  return cluster;
}

void AddHealthChecks(Cluster& cluster) {
  auto& check = *cluster.add_health_checks();
  check.mutable_tcp_health_check();
  SetField(check.mutable_timeout(), 1s);
  SetField(check.mutable_interval(), 15s);
  SetField(check.mutable_unhealthy_interval(), 3s);
  // Until a cluster has had traffic Envoy uses these instead, and its default is a whole minute.
  SetField(check.mutable_no_traffic_healthy_interval(), 15s);
  SetField(check.mutable_no_traffic_interval(), 3s);
  check.mutable_healthy_threshold()->set_value(1);
  check.mutable_unhealthy_threshold()->set_value(1);
  // Otherwise a removed host would get traffic for as long as it accepts connections.
  cluster.set_ignore_health_on_host_removal(true);
  cluster.mutable_common_lb_config()->mutable_healthy_panic_threshold()->set_value(5);

  auto& outliers = *cluster.mutable_outlier_detection();
  outliers.mutable_enforcing_consecutive_5xx()->set_value(0);
  outliers.set_split_external_local_origin_errors(true);
  // A stream reset by a healthy host also counts as a failure. One must not move its sessions.
  outliers.mutable_consecutive_local_origin_failure()->set_value(2);
  // Envoy's default of 10% ejects none of fewer than ten hosts. If all are ejected, all are tried.
  outliers.mutable_max_ejection_percent()->set_value(100);
  SetField(outliers.mutable_base_ejection_time(), 30s);
  SetField(outliers.mutable_max_ejection_time(), 30s);
}

// Envoy's defaults are 1,024, and 3 for retries. An open WebSocket counts as both a request and a
// connection.
void RaiseCircuitBreakers(Cluster& cluster) {
  constexpr std::uint32_t kLimit = 1'000'000;
  auto& limits = *cluster.mutable_circuit_breakers()->add_thresholds();
  limits.mutable_max_connections()->set_value(kLimit);
  limits.mutable_max_pending_requests()->set_value(kLimit);
  limits.mutable_max_requests()->set_value(kLimit);
  limits.mutable_max_retries()->set_value(kLimit);
}

void SetHttpVersion(Cluster& cluster, const BackendPort& port) {
  envoy::extensions::upstreams::http::v3::HttpProtocolOptions options;
  if (cluster.name() != port.cluster) {
    options.mutable_use_downstream_protocol_config()->mutable_http_protocol_options();
    options.mutable_use_downstream_protocol_config()->mutable_http2_protocol_options();
  } else if (IsHttp2(port.protocol)) {
    options.mutable_explicit_http_config()->mutable_http2_protocol_options();
  } else {
    options.mutable_explicit_http_config()->mutable_http_protocol_options();
  }
  xds::Pack(options, (*cluster.mutable_typed_extension_protocol_options())[options.GetTypeName()]);
}

void VerifyByName(tls::UpstreamTlsContext& context, std::string host,
                  const GatewaySettings& settings) {
  if (host.ends_with('.')) host.pop_back();
  auto& validation = *context.mutable_common_tls_context()->mutable_validation_context();
  if (!validation.has_trusted_ca())
    validation.mutable_trusted_ca()->set_filename(settings.system_roots);
  auto& name = *validation.add_match_typed_subject_alt_names();
  const std::optional<IpAddress> ip = IpAddress::Parse(host);
  name.set_san_type(ip ? tls::SubjectAltNameMatcher::IP_ADDRESS : tls::SubjectAltNameMatcher::DNS);
  name.mutable_matcher()->set_exact(ip ? ip->ToString() : host);
  // Most hosts outside the cluster refuse a handshake without SNI.
  if (!ip) context.set_sni(host);
}

void SetUpstreamTls(Cluster& cluster, const Backend& backend, const BackendPort& port,
                    const GatewaySettings& settings) {
  const Tls& upstream_tls = settings.certificates.upstream;
  const bool secure =
      port.protocol == UpstreamProtocol::kHttps || port.protocol == UpstreamProtocol::kGrpcs;
  if (!secure && upstream_tls.certificate.empty()) return;
  tls::UpstreamTlsContext context;
  if (upstream_tls != Tls())
    SetField(context.mutable_common_tls_context(), upstream_tls, settings.certificates.are_paths);
  if (!backend.external_name.empty()) VerifyByName(context, backend.external_name, settings);
  SetTls(cluster.mutable_transport_socket(), context);
}

xds::ResourcePtr EncodeCluster(const Cluster& cluster, const BackendPort& port, bool only_by_name) {
  const Strings dependencies = cluster.type() == Cluster::EDS ? Strings{port.cluster} : Strings();
  return xds::MakeVersioned({{xds::ResourceType::kClusters, cluster.name()},
                             xds::Encode(cluster),
                             dependencies,
                             only_by_name});
}

}  // namespace

// Service names and namespaces cannot contain `_`, so the suffix cannot cause a name collision.
Strings ClusterNamesOf(const BackendPort& port) {
  if (IsHttp2(port.protocol)) return {port.cluster};
  return {port.cluster, port.cluster + kGrpcCallsSuffix};
}

xds::ResourcePtr MakeCluster(const std::string& name, const Backend& backend,
                             const BackendPort& port, const GatewaySettings& settings) {
  Cluster cluster = NewCluster(name, backend, port, Cluster::STRICT_DNS);
  SetField(cluster.mutable_connect_timeout(), 10s);
  cluster.set_lb_policy(Cluster::RING_HASH);
  cluster.mutable_ring_hash_lb_config()->set_hash_function(
      Cluster::RingHashLbConfig::MURMUR_HASH_2);
  AddHealthChecks(cluster);
  RaiseCircuitBreakers(cluster);
  SetHttpVersion(cluster, port);
  SetUpstreamTls(cluster, backend, port, settings);
  return EncodeCluster(cluster, port, false);
}

std::string ProxylessGrpcClusterName(const BackendPort& port) { return "grpc-" + port.cluster; }

// It is round robin, because ring hash crashes clients of gRPC 1.51, which Debian 12 ships:
// https://github.com/grpc/grpc/issues/31766
xds::ResourcePtr MakeProxylessGrpcCluster(const Backend& backend, const BackendPort& port) {
  return EncodeCluster(
      NewCluster(ProxylessGrpcClusterName(port), backend, port, Cluster::LOGICAL_DNS), port, true);
}

xds::ResourcePtr MakeAssignment(const xds::EncodedResource& cluster, const Hosts& hosts) {
  ClusterLoadAssignment assignment;
  SetHosts(assignment, cluster.id.name, hosts);
  return xds::MakeVersioned(
      {{xds::ResourceType::kEndpoints, cluster.id.name}, xds::Encode(assignment)}, cluster.hash);
}

}  // namespace scrim::gateway
