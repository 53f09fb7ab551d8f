scenario: 1
name: A scale-down just after an acknowledged Allocate leaves that match alone
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - pick: {state: Ready}
    sdk: {server: $it, call: allocate}
  - patch: {ref: fleet/duel, merge: {spec: {replicas: 0}}}
  - advance: 1m
  - expect: {ref: gs/$it, has: {status: {state: Allocated}}}
