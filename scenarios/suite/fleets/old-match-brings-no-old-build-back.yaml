scenario: 1
name: Long after a rollout, a set that one match keeps alive is no fallback
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - allocate: {spec: {}}
  - patch: {ref: fleet/duel, json: [{op: replace, path: /spec/template/spec/template/spec/containers/0/image, value: "duel:2"}]}
  - advance: 16m
  - patch: {ref: fleet/duel, merge: {spec: {replicas: 1}}}
  - advance: 10s
  - patch: {ref: fleet/duel, merge: {spec: {replicas: 2}}}
  - {pick: {state: Ready}, fault: {crash: game/$it}}
  - advance: 30s
  - {pick: {state: Ready}, fault: {crash: game/$it}}
  - advance: 30s
  - {pick: {state: Ready}, fault: {crash: game/$it}}
  - advance: 30s
  - patch: {ref: fleet/duel, merge: {spec: {replicas: 4}}}
  - expect: {ref: pod, has: {spec: {containers: [{image: "duel:1"}]}}, count: 1, throughout: 1m}
