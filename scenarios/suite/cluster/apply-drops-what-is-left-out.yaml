scenario: 1
name: apply drops what the manifest no longer holds, and keeps what others wrote
steps:
  - apply: ../manifests/web.yaml
  - apply: &web
      apiVersion: v1
      kind: Service
      metadata: {name: web, annotations: {kuscia.secretflow/access-domain: alice}}
      spec: {ports: [{name: http, port: 80}]}
  - request: {host: web, status: 404}
  - patch: {ref: service/web, merge: {metadata: {annotations: {owner: ops}}}}
  - apply: {<<: *web, metadata: {name: web}}
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - expect: {ref: service/web, has: {metadata: {annotations: {owner: ops}}}}
