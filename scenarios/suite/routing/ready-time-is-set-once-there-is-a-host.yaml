scenario: 1
name: The ready time is set once a Service has a host, and never moves
steps:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{name: http, port: 80}]}
  - expect:
      ref: service/web
      has: {metadata: {annotations: {kuscia.secretflow/ready-time: null}}}
      throughout: 5s
  - apply: ../manifests/web.yaml
  - expect:
      ref: service/web
      has: {metadata: {annotations: {kuscia.secretflow/ready-time: {$exists: true}}}}
  - patch:
      ref: service/web
      merge: &old {metadata: {annotations: {kuscia.secretflow/ready-time: "2024-01-15T08:30:00Z"}}}
  - patch: {ref: endpointslice/web-1, merge: {endpoints: [{addresses: [10.0.0.3]}]}}
  - expect: {ref: service/web, has: *old, throughout: 1m}
