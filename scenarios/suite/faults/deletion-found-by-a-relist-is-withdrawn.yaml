scenario: 1
name: A deletion that only a relist reveals is withdrawn
steps:
  - apply: [../manifests/web.yaml, ../manifests/cart.yaml]
  - request: {host: cart, reaches: [10.0.1.1:7070]}
  - fault: {stall-watches: services}
  - delete: {ref: service/cart}
  - request: {host: cart, reaches: [10.0.1.1:7070], throughout: 3s}
  - fault: {compact: true}
  - fault: {drop-watches: true}
  - request: {host: cart, status: 404}
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
