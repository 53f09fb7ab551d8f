scenario: 1
name: A proxy that reconnects while it warms a deleted cluster is not left waiting
steps:
  - apply: &old {apiVersion: v1, kind: Service, metadata: {name: old}, spec: {ports: [{port: 80}]}}
  - delete: {ref: service/old}
  - fault: {crash: controller, for: 1s}
  - apply: ../manifests/web.yaml
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080], within: 4s}
  # With no fault, a Service that is gone before it is routed must leave no cluster either.
  - apply: *old
  - delete: {ref: service/old}
