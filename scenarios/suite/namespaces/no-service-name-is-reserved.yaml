scenario: 1
name: No Service name clashes with a built-in one
steps:
  - apply:
      - &service {apiVersion: v1, kind: Service, metadata: {name: kuscia-handshake}, spec: {ports: [{port: 80}]}}
      - {<<: *service, metadata: {name: default-virtual-host}}
      - ../manifests/web.yaml
  - request: {host: kuscia-handshake.default.svc, status: 503}
  - request: {host: default-virtual-host, status: 503}
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
