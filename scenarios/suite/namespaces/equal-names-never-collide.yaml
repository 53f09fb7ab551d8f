scenario: 1
name: Equal names in two namespaces never collide, and only home gets the short one
controller: [--gateway-namespace=shop, --gateway-namespace=blog]
steps:
  - {apply: ../manifests/web.yaml, namespace: shop}
  - {apply: [../manifests/web.yaml, ../manifests/cart.yaml], namespace: blog}
  - {apply: ../manifests/cart.yaml, namespace: unwatched}
  - patch: {ref: endpointslice/web-1, namespace: blog, merge: {endpoints: [{addresses: [10.0.9.9]}]}}
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - request: {host: web.shop.svc, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - request: {host: web.blog.svc, reaches: [10.0.9.9:8080]}
  - request: {host: cart, status: 404}
  - request: {host: cart.unwatched.svc, status: 404}
  - delete: {ref: service/web, namespace: blog}
  - request: {host: web.blog.svc, status: 404}
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
