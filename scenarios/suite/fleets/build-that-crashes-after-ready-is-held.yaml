scenario: 1
name: The old build comes back when the new one crashes after Ready, stays through new leaders, and gives way to a fixed one
games: [{image: "arena:2", exitAfter: 40s, exitCode: 1}]
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - patch: {ref: fleet/arena, merge: {spec: {template: {spec: {template: {metadata: {labels: {build: "2"}}, spec: {containers: [{name: game, image: "arena:2"}]}}}}}}}
  - expect: {ref: gss, count: 1, within: 30s}
  - expect: {ref: fleet/arena, has: &held {status: {conditions: {$contains: {type: RolloutHeld, reason: ServersFailAfterReady}}}}, within: 2m}
  - expect: {ref: event, has: {reason: RolloutHeld, type: Warning, involvedObject: {kind: Fleet}}, count: 1}
  - expect: {ref: pod, selector: "game=arena,!build", has: {status: {phase: Running}}, count: 10, within: 30s}
  - expect: {ref: fleet/arena, has: *held, throughout: 20m}
    background: true
  - fault: {crash: controller/0, for: 1m}
  - advance: 2m
  - fault: {crash: controller}
  - expect: {ref: pod, selector: "game=arena,!build", count: 10, throughout: 19m}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: {$gte: 10}, replicas: {$lte: 11}}}}
  - patch: {ref: fleet/arena, merge: {spec: {template: {spec: {template: {metadata: {labels: {build: "3"}}, spec: {containers: [{name: game, image: "arena:3"}]}}}}}}}
  - expect: {ref: gss, count: 1, within: 1m}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10, conditions: null}}}
  - expect: {ref: pod, selector: build=3, count: 10}
