#include "fakes/runtime/memory_files.h"
#include "kube/patch.h"
#include "scenarios/render/rendering.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

/// The resources for one Service in `default`, with one endpoint.
Json ResourcesFor(const std::string& name, const std::string& protocol,
                  const gateway::GatewaySettings& settings = {}, const std::string& spec = "") {
  fakes::MemoryFiles files({{"f", fmt::format(R"(
apiVersion: v1
kind: Service
metadata: {{name: {0}, annotations: {{kuscia.secretflow/protocol: "{1}"}}}}
spec: {{ports: [{{port: 80}}], {2}}}
---
apiVersion: v1
kind: Endpoints
metadata: {{name: {0}}}
subsets: [{{addresses: [{{ip: "fd00::1", nodeName: a}}], ports: [{{port: 8080}}]}}]
---
apiVersion: v1
kind: Node
metadata: {{name: a, labels: {{topology.kubernetes.io/region: eu, topology.kubernetes.io/zone: eu-a}}}}
)",
                                              name, protocol, spec)}});
  return MustParse(scenarios::FormatAsJson(
      Must(scenarios::RenderGateway(files, {"f"}, settings, {.endpoints_source = true}))));
}

TEST(GatewayResources, ClusterHasTheDocumentedSettings) {
  Json want = Yaml(R"(
- name: service-web
  type: EDS
  eds_cluster_config: {eds_config: {ads: {}, resource_api_version: V3}}
  connect_timeout: 10s
  lb_policy: RING_HASH
  ring_hash_lb_config: {hash_function: MURMUR_HASH_2}
  common_lb_config: {healthy_panic_threshold: {value: 5}}
  ignore_health_on_host_removal: true
  health_checks:
    - {tcp_health_check: {}, timeout: 1s, interval: 15s, unhealthy_interval: 3s,
       no_traffic_interval: 3s, no_traffic_healthy_interval: 15s,
       healthy_threshold: 1, unhealthy_threshold: 1}
  outlier_detection:
    {enforcing_consecutive_5xx: 0, split_external_local_origin_errors: true,
     consecutive_local_origin_failure: 2, base_ejection_time: 30s, max_ejection_time: 30s,
     max_ejection_percent: 100}
  circuit_breakers:
    thresholds:
      - {max_connections: 1000000, max_pending_requests: 1000000, max_requests: 1000000, max_retries: 1000000}
  typed_extension_protocol_options:
    envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
      "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
      explicit_http_config: {http_protocol_options: {}}
)");
  want.push_back(want[0]);
  want[1].Merge(Yaml(R"(
name: service-web_grpc
eds_cluster_config: {service_name: service-web}
typed_extension_protocol_options:
  envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
    explicit_http_config: null
    use_downstream_protocol_config: {http_protocol_options: {}, http2_protocol_options: {}}
)"));
  EXPECT_EQ(ResourcesFor("web", "")["clusters"], want);
}

TEST(GatewayResources, AssignmentHasLocalityWeightAndHostName) {
  EXPECT_EQ(ResourcesFor("web", "")["endpoints"], Yaml(R"(
- cluster_name: service-web
  endpoints:
    - locality: {region: eu, zone: eu-a}
      load_balancing_weight: 1
      lb_endpoints:
        - endpoint:
            hostname: "[fd00::1]"
            address: {socket_address: {address: "fd00::1", port_value: 8080}}
)"));
}

TEST(GatewayResources, VirtualHostsDifferOnlyInNameAndBridge) {
  const Json routes = ResourcesFor("web", "GRPC", {.master = true, .idle_timeout = 90s})["routes"];
  Json host = Yaml(R"(
name: service-web-external
domains: [web.default.svc, web.default.svc.cluster.local, web, web.master.svc, web.master.svc.cluster.local,
          "web.default.svc:*", "web.default.svc.cluster.local:*", "web:*", "web.master.svc:*",
          "web.master.svc.cluster.local:*"]
retry_policy:
  retry_on: connect-failure,refused-stream,reset-before-request
  num_retries: 3
  host_selection_retry_max_attempts: "32"
  retry_host_predicate:
    - name: envoy.retry_host_predicates.previous_hosts
      typed_config:
        "@type": type.googleapis.com/envoy.extensions.retry.host.previous_hosts.v3.PreviousHostsPredicate
routes:
  - match: {prefix: /}
    route:
      cluster: service-web
      auto_host_rewrite: true
      hash_policy: [{header: {header_name: Kuscia-Session-Id}}]
      timeout: 0s
      idle_timeout: 90s
      max_stream_duration: {max_stream_duration: 0s, grpc_timeout_header_max: 0s}
)");
  EXPECT_EQ(routes[0]["name"], "external-route");
  EXPECT_EQ(routes[0]["virtual_hosts"][0], host);
  host["name"] = "service-web-internal";
  host["routes"][0]["typed_per_filter_config"]["envoy.filters.http.grpc_http1_reverse_bridge"] = {
      {"@type",
       "type.googleapis.com/"
       "envoy.extensions.filters.http.grpc_http1_reverse_bridge.v3.FilterConfigPerRoute"},
      {"disabled", true}};
  EXPECT_EQ(routes[1]["name"], "internal-route");
  EXPECT_EQ(routes[1]["virtual_hosts"][0], host);
}

TEST(GatewayResources, TransportHashesOnItsOwnHeader) {
  EXPECT_EQ(
      kube::AtPointer(ResourcesFor("transport", ""),
                      "/routes/0/virtual_hosts/0/routes/0/route/hash_policy/0/header/header_name"),
      "x-ptp-session-id");
}

TEST(GatewayResources, ProtocolDecidesHttpVersionAndTls) {
  for (const std::string protocol : {"HTTP", "HTTPS", "GRPC", "GRPCS"}) {
    const Json cluster = ResourcesFor("web", protocol)["clusters"][0];
    EXPECT_EQ(cluster.contains("transport_socket"), protocol.ends_with('S')) << protocol;
    EXPECT_EQ(cluster["typed_extension_protocol_options"]
                  .members()
                  .at(0)
                  .second["explicit_http_config"]
                  .contains("http2_protocol_options"),
              protocol[0] == 'G')
        << protocol;
  }
}

TEST(GatewayResources, ClientCertificateTurnsTlsOnForPlainHttpButACaAloneDoesNot) {
  const Tls tls = MakeTls("gateway");
  const Json context =
      kube::AtPointer(ResourcesFor("web", "HTTP", {.certificates = {.upstream = tls}}),
                      "/clusters/0/transport_socket/typed_config/common_tls_context");
  EXPECT_EQ(context["tls_certificates"][0]["certificate_chain"]["inline_string"], tls.certificate);
  EXPECT_EQ(context["tls_certificates"][0]["private_key"]["inline_string"], tls.key);
  EXPECT_EQ(context["validation_context"]["trusted_ca"]["inline_string"], tls.ca);
  EXPECT_FALSE(
      ResourcesFor("web", "HTTP", {.certificates = {.upstream = {.ca = tls.ca}}})["clusters"][0]
          .contains("transport_socket"));
}

TEST(GatewayResources, ExternalNameIsADnsClusterThatNamesItsHostInTls) {
  const Json resources =
      ResourcesFor("web", "HTTPS", {}, "type: ExternalName, externalName: api.example.");
  EXPECT_EQ(resources["endpoints"], Json::array());
  EXPECT_EQ(resources["clusters"][0]["type"], "STRICT_DNS");
  EXPECT_EQ(resources["clusters"][0]["dns_lookup_family"], "V4_PREFERRED");
  EXPECT_EQ(resources["clusters"][0]["transport_socket"]["typed_config"]["sni"], "api.example");
  for (const Json& cluster : resources["clusters"].elements()) {
    EXPECT_EQ(kube::AtPointer(
                  cluster, "/transport_socket/typed_config/common_tls_context/validation_context"),
              Yaml(R"(
trusted_ca: {filename: /etc/ssl/certs/ca-certificates.crt}
match_typed_subject_alt_names: [{san_type: DNS, matcher: {exact: api.example}}])"));
  }
}

TEST(GatewayResources, EverySpellingOfALocalExternalNameIsRefused) {
  const auto routed = [](const std::string& host) {
    return !ResourcesFor("web", "", {},
                         "type: ExternalName, externalName: '" + host + "'")["clusters"]
                .empty();
  };
  for (const char* host : {"localhost",        "localhost.",  "LOCALHOST",  "a.localhost",
                           "ip6-localhost",    "127.0.0.1",   "127.9.9.9.", "127.1",
                           "2130706433",       "0x7f.1",      "0177.0.0.1", "0",
                           "0.0.0.0",          "169.254.1.1", "::1",        "::",
                           "::ffff:127.0.0.1", "fe80::1",     "[::1]",      ""}) {
    EXPECT_FALSE(routed(host)) << host;
  }
  for (const char* host : {"localhost.example", "128.0.0.1", "10.0.0.1", "fd00::1"})
    EXPECT_TRUE(routed(host)) << host;
}

}  // namespace
}  // namespace scrim::tests
