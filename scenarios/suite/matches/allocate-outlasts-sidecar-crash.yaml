scenario: 1
name: A match that the game began itself outlasts a crash of its sidecar
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - pick: {state: Ready}
    sdk: {server: $it, call: allocate}
  - fault: {crash: sidecar/$it}
  - advance: 30s
  - patch: {ref: fleet/duel, merge: {spec: {replicas: 0}}}
  - advance: 1m
  - expect: {ref: gs/$it, has: {status: {state: Allocated}}}
