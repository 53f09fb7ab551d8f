scenario: 1
name: Tightening access-domain applies at once, with no change of endpoints
steps:
  - apply: ../manifests/web.yaml
  - request: {host: web, caller: mallory, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - patch: {ref: service/web, merge: {metadata: {annotations: {kuscia.secretflow/access-domain: alice}}}}
  - request: {host: web, caller: mallory, status: 404, within: 0s}
  - request: {host: web, listener: external, caller: mallory, status: 404}
  - request: {host: web, status: 404}
  - request: {host: web, headers: {kuscia-source: alice}, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
