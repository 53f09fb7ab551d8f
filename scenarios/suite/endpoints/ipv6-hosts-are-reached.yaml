scenario: 1
name: IPv6 hosts are reached beside IPv4 ones
steps:
  - apply:
      - ../manifests/cart.yaml
      - apiVersion: discovery.k8s.io/v1
        kind: EndpointSlice
        metadata: {name: cart-v6, labels: {kubernetes.io/service-name: cart}}
        addressType: IPv6
        ports: [{name: grpc, port: 7070}]
        endpoints: [{addresses: ["fd00::1"]}]
  - request: {host: cart, reaches: [10.0.1.1:7070, "[fd00::1]:7070"]}
