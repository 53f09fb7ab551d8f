scenario: 1
name: Traffic follows a Deployment as it scales and rolls
steps:
  - apply: ../manifests/lobby.yaml
  - request: {host: lobby, reachesPods: {selector: app=lobby, port: 8080}}
  - patch: {ref: deploy/lobby, merge: {spec: {replicas: 3}}}
  - expect: {ref: deploy/lobby, has: {status: {readyReplicas: 3}}}
  - request: {host: lobby, reachesPods: {selector: app=lobby, port: 8080}}
  - patch: {ref: deploy/lobby, merge: {spec: {template: {metadata: {labels: {version: two}}}}}}
  - expect: {ref: pods, selector: version=one, count: 0, within: 30s}
  - request: {host: lobby, reachesPods: {selector: version=two, port: 8080}}
  - patch: {ref: deploy/lobby, merge: {spec: {replicas: 0}}}
  - request: {host: lobby, status: 503}
