scenario: 1
name: A Service is served at every moment of a rollout and of the loss of one Pod
always:
  - {name: lobby-is-served, from: 30s, request: {host: lobby, reachesPods: {selector: app=lobby, port: 8080}}}
  - {name: one-is-ready, from: 30s, expect: {ref: deployment/lobby, has: {status: {readyReplicas: {$gte: 1}}}}}
steps:
  - apply: ../manifests/lobby.yaml
  - {at: 40s, patch: {ref: deployment/lobby, merge: {spec: {template: {metadata: {labels: {version: two}}}}}}}
  - expect: {ref: pod, selector: version=one, count: 0, within: 1m}
  - {pick: {kind: pod}, delete: {ref: pod/$it}}
