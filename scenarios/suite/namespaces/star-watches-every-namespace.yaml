scenario: 1
name: A star watches every namespace, with default as home
controller: ["--gateway-namespace=*"]
steps:
  - apply: ../manifests/web.yaml
  - {apply: ../manifests/cart.yaml, namespace: shop}
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - request: {host: cart.shop.svc, reaches: [10.0.1.1:7070]}
  - request: {host: cart, status: 404}
