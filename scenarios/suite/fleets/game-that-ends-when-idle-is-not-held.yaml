scenario: 1
name: A build that exits with 0 after some idle minutes is rolled out
games: [{image: "duel:2", exitAfter: 2m, exitCode: 0}]
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - patch: {ref: fleet/duel, json: [{op: replace, path: /spec/template/spec/template/spec/containers/0/image, value: "duel:2"}]}
  - advance: 30s
  - expect: {ref: pod, has: {spec: {containers: [{image: "duel:1"}]}}, count: 0, throughout: 8m}
