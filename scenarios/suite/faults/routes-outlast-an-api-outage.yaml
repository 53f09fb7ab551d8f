scenario: 1
name: Routes outlast an outage of the API, and follow it again afterwards
steps:
  - apply: ../manifests/web.yaml
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080], throughout: 1m}
    background: true
  - fault: {api-down: true, for: 45s}
  - fault: {compact: true}
  - apply: ../manifests/cart.yaml
  - request: {host: cart, reaches: [10.0.1.1:7070]}
