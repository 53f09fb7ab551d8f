scenario: 1
name: Host names in a slice stay out of EDS, and are reported
# https://github.com/envoyproxy/gateway/issues/2832
steps:
  - apply:
      - ../manifests/cart.yaml
      - apiVersion: discovery.k8s.io/v1
        kind: EndpointSlice
        metadata: {name: cart-names, labels: {kubernetes.io/service-name: cart}}
        addressType: FQDN
        ports: [{name: grpc, port: 7070}]
        endpoints: [{addresses: [cart.example]}]
  - request: {host: cart, reaches: [10.0.1.1:7070]}
  - expect: {ref: event, has: {reason: InvalidAddress, involvedObject: {name: cart}}, count: 1}
