scenario: 1
name: A deleted Service is withdrawn, and one made again comes back
steps:
  - apply: [../manifests/web.yaml, ../manifests/cart.yaml]
  - request: {host: cart, reaches: [10.0.1.1:7070], throughout: 10s}
    background: true
  - delete: {ref: service/web}
  - request: {host: web, status: 404}
  - apply: ../manifests/web.yaml
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
