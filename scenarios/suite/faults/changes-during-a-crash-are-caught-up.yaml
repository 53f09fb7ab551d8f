scenario: 1
name: What changed while the controller was down reaches the proxies
# https://github.com/projectcontour/contour/issues/5482 and https://github.com/istio/istio/issues/41494
steps:
  - apply: [../manifests/web.yaml, ../manifests/cart.yaml]
  - request: {host: cart, reaches: [10.0.1.1:7070]}
  - fault: {crash: controller, for: 10s}
  - delete: {ref: service/cart}
  - apply: ../manifests/partner.yaml
  - patch: {ref: endpointslice/web-1, merge: {endpoints: [{addresses: [10.0.0.3]}]}}
  - request: {host: cart, reaches: [10.0.1.1:7070], throughout: 5s}
  - request: {host: cart, status: 404}
  - request: {host: web, reaches: [10.0.0.3:8080]}
  - request: {host: partner, reaches: ["api.partner.example:443"]}
