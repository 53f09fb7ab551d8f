scenario: 1
name: Each host's zone follows its node's labels
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/zone: eu-a}}
  - {name: node-2, labels: {failure-domain.beta.kubernetes.io/zone: eu-b}}
steps:
  - apply: ../manifests/web.yaml
  - request:
      host: web
      reaches: &web [10.0.0.1:8080, 10.0.0.2:8080]
      zones: {10.0.0.1:8080: eu-a, 10.0.0.2:8080: eu-b}
  - patch: {ref: node/node-2, merge: {metadata: {labels: {topology.kubernetes.io/zone: eu-c}}}}
  - delete: {ref: node/node-1}
  - request: {host: web, reaches: *web, zones: {10.0.0.1:8080: "", 10.0.0.2:8080: eu-c}}
