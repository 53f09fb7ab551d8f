scenario: 1
name: A near miss or a bad value of a Fleet's annotations is refused by name
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - patch:
      ref: fleet/duel
      merge: {metadata: {annotations: {scrim.dev/hold-failing-rollouts: "false"}}}
      rejected: did you mean "scrim.dev/hold-failing-rollout"?
  - patch:
      ref: fleet/duel
      merge: {metadata: {annotations: {scrim.dev/leave-cordoned-nodes: "never"}}}
      rejected: is not true or false
