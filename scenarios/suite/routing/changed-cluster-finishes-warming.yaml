scenario: 1
name: A changed cluster gets its endpoints again, and so finishes warming
# https://github.com/envoyproxy/go-control-plane/issues/245
steps:
  - apply: ../manifests/web.yaml
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080], throughout: 20s}
    background: true
  - patch: {ref: service/web, merge: {metadata: {annotations: {kuscia.secretflow/protocol: GRPC}}}}
  - advance: 1s
  # A proxy that is still warming would take no new cluster for 15s.
  - apply: ../manifests/cart.yaml
  - request: {host: cart, reaches: [10.0.1.1:7070], within: 2s}
