scenario: 1
name: A Service can turn into an ExternalName and back
steps:
  - apply: ../manifests/web.yaml
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - patch: {ref: service/web, merge: {spec: {type: ExternalName, externalName: web.example}}}
  - request: {host: web, reaches: ["web.example:80"]}
  - patch: {ref: service/web, merge: {spec: {type: ClusterIP, externalName: null}}}
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
