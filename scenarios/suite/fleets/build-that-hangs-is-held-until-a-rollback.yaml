scenario: 1
name: A build that hangs minutes after Ready is held, the old one grows with the Fleet, and a rollback ends the hold
games: [{image: "arena:2", silentAfter: 3m}]
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - patch: {ref: fleet/arena, merge: {spec: {template: {spec: {template: {metadata: {labels: {build: "2"}}, spec: {containers: [{name: game, image: "arena:2"}]}}}}}}}
  - expect: {ref: fleet/arena, has: {status: {conditions: {$contains: {type: RolloutHeld, reason: ServersFailAfterReady}}}}, within: 8m}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 14}}}
  - expect: {ref: pod, selector: "game=arena,!build", count: 14, within: 1m}
  - patch: {ref: fleet/arena, merge: {spec: {template: {spec: {template: {metadata: {labels: {build: null}}}}}}}}
  - apply: ../manifests/arena.yaml
  - expect: {ref: gss, count: 1, within: 30s}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10, conditions: null}}}
