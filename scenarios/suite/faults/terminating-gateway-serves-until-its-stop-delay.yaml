scenario: 1
name: Terminating gateways push changes during their stop delay, and stay down until the fault ends
steps:
  - fault: {terminate: gateway, for: 2m}
  - advance: 20s
  - apply: ../manifests/web.yaml
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080], within: 2s}
  - at: 40s
    apply: ../manifests/cart.yaml
  - request: {host: cart, status: 404, throughout: 1m}
  - request: {host: cart, reaches: [10.0.1.1:7070], within: 30s}
