scenario: 1
name: With hold-failing-rollout false, a held rollout goes on to the build that crashes
games: [{image: "arena:2", exitAfter: 20s, exitCode: 1}]
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - patch: {ref: fleet/arena, merge: {spec: {template: {spec: {template: {metadata: {labels: {build: "2"}}, spec: {containers: [{name: game, image: "arena:2"}]}}}}}}}
  - expect: {ref: fleet/arena, has: {status: {conditions: {$contains: {type: RolloutHeld, reason: ServersFailAfterReady}}}}, within: 1m}
  - patch: {ref: fleet/arena, merge: {metadata: {annotations: {scrim.dev/hold-failing-rollout: "false"}}}}
  - expect: {ref: fleet/arena, has: {status: {conditions: [{reason: BackOff}]}}, within: 1m}
