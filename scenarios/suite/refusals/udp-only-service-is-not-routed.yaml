scenario: 1
name: A Service that is left with only UDP is withdrawn
steps:
  - apply: ../manifests/web.yaml
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - patch: {ref: service/web, merge: {spec: {ports: [{name: http, port: 80, protocol: UDP}]}}}
  - request: {host: web, status: 404}
  - expect: {ref: event, has: {reason: NoTcpPort, involvedObject: {name: web}}, count: 1}
