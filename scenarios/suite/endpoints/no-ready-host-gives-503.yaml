scenario: 1
name: A Service that loses its last ready host gives 503, not its old hosts
# https://github.com/projectcontour/contour/issues/602 and https://github.com/istio/istio/issues/14336
steps:
  - apply: ../manifests/web.yaml
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - patch:
      ref: endpointslice/web-1
      merge:
        endpoints:
          - {addresses: [10.0.0.1], conditions: {ready: false}}
          - {addresses: [10.0.0.2], conditions: {ready: false, serving: true, terminating: true}}
  - request: {host: web, status: 503}
  - apply: ../manifests/web.yaml
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - delete: {ref: endpointslice/web-1}
  - request: {host: web, status: 503}
