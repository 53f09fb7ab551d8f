scenario: 1
name: Slices are joined, each with its own target port, and ready beats terminating
steps:
  - apply:
      - ../manifests/web.yaml
      - &slice
        apiVersion: discovery.k8s.io/v1
        kind: EndpointSlice
        metadata: {name: web-2, labels: {kubernetes.io/service-name: web}}
        addressType: IPv4
        ports: [{name: http, port: 8080}]
        endpoints:
          - {addresses: [10.0.0.1], conditions: {ready: false, terminating: true}}
          - {addresses: [10.0.0.2]}
          - {addresses: [10.0.0.3, 10.0.0.99]}
      - <<: *slice
        metadata: {name: web-3, labels: {kubernetes.io/service-name: web}}
        ports: [{name: http, port: 8081}, {name: unknown, port: 1}]
        endpoints: [{addresses: [10.0.0.1]}]
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.1:8081, 10.0.0.2:8080, 10.0.0.3:8080]}
