scenario: 1
name: A rollout goes on by itself once the new build's servers stop failing
steps:
  - apply: ../manifests/arena.yaml
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 1}}}
  - advance: 10s
  - patch: {ref: fleet/arena, merge: {spec: {template: {spec: {template: {metadata: {labels: {build: "2"}}, spec: {containers: [{name: game, image: "arena:2"}]}}}}}}}
  - advance: 10s
  - &crash {pick: {state: Ready}, fault: {crash: game/$it}}
  - advance: 10s
  - *crash
  - advance: 10s
  - expect: {ref: fleet/arena, has: {status: {conditions: null}}}
  - *crash
  - expect: {ref: fleet/arena, has: {status: {conditions: {$contains: {type: RolloutHeld, reason: ServersFailAfterReady}}}}, throughout: 55s}
  - expect: {ref: gss, count: 1, within: 30s}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 1, conditions: null}}}
  - expect: {ref: pod, selector: build=2, count: 1}
