scenario: 1
name: A slice that is relabelled moves to its new Service
steps:
  - apply: [../manifests/web.yaml, ../manifests/cart.yaml]
  - patch:
      ref: endpointslice/cart-1
      merge:
        metadata: {labels: {kubernetes.io/service-name: web}}
        ports: [{name: http, port: 80}]
  - request: {host: cart, status: 503}
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080, 10.0.1.1:80]}
