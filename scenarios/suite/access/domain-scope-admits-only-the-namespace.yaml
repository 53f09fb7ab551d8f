scenario: 1
name: Port scope Domain admits only the Service's namespace
steps:
  - apply: ../manifests/web.yaml
  - patch:
      ref: service/web
      merge:
        metadata:
          labels: {kuscia.secretflow/port-scope: Domain}
          annotations: {kuscia.secretflow/access-domain: alice}
  - request: {host: web, caller: default, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - request: {host: web, caller: alice, status: 404}
  - patch: {ref: service/web, merge: {metadata: {labels: {kuscia.secretflow/port-scope: Cluster}}}}
  - request: {host: web, caller: alice, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - request: {host: web, caller: default, status: 404}
