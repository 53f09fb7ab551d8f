{{- define "scrim.bootstrap" -}}
node: {id: scrim-gateway, cluster: gateway}
dynamic_resources:
  ads_config:
    api_type: DELTA_GRPC
    transport_api_version: V3
    grpc_services: [{envoy_grpc: {cluster_name: scrim}}]
  # Without a timeout, Envoy does not start empty while its controller's caches fill.
  cds_config: {ads: {}, resource_api_version: V3, initial_fetch_timeout: 0s}
  lds_config: {ads: {}, resource_api_version: V3, initial_fetch_timeout: 0s}
static_resources:
  clusters:
    - name: scrim
      typed_extension_protocol_options:
        envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
          "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
          explicit_http_config: {http2_protocol_options: {}}
      load_assignment:
        cluster_name: scrim
        endpoints:
          - lb_endpoints:
              - endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: 10001}}}
      {{- if .Values.gateway.secrets }}
      # Envoy reads these once, so new ones must start new Pods: {{ include "scrim.keys" (list . "xds") | sha256sum }}
      transport_socket:
        name: envoy.transport_sockets.tls
        typed_config:
          "@type": type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
          common_tls_context:
            tls_certificates:
              - certificate_chain: {filename: /etc/scrim/xds/tls.crt}
                private_key: {filename: /etc/scrim/xds/tls.key}
            validation_context: {trusted_ca: {filename: /etc/scrim/xds/ca.crt}}
      {{- end }}
{{- end }}
