scenario: 1
name: A rollout whose Pods are never ready stops at its bounds
games: [{image: "lobby:broken", readyAfter: never}]
steps:
  - apply: ../manifests/lobby.yaml
  - patch: {ref: deployment/lobby, merge: {spec: {replicas: 8}}}
  - expect: {ref: deployment/lobby, has: {status: {readyReplicas: 8}}}
  - patch: {ref: deployment/lobby, json: [{op: replace, path: /spec/template/spec/containers/0/image, value: "lobby:broken"}]}
  - expect: {ref: deployment/lobby, has: {status: {replicas: 10, updatedReplicas: 4, readyReplicas: 6}}, throughout: 9m}
  - expect: {ref: deployment/lobby, has: {status: {conditions: {$contains: {reason: ProgressDeadlineExceeded}}}}, within: 2m}
