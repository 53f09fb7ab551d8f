scenario: 1
name: Neither matches that end nor nodes that reboot or are lost hold a rollout
nodePools: [{name: games, count: 4}]
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - patch: {ref: fleet/arena, merge: {spec: {scheduling: Distributed}}}
  - patch: {ref: fleet/arena, merge: {spec: {template: {spec: {template: {metadata: {labels: {build: "2"}}, spec: {containers: [{name: game, image: "arena:2"}]}}}}}}}
  - expect: {ref: gss, count: 1, within: 30s}
  - expect: {ref: gss, count: 1, throughout: 8m}
    background: true
  - load: {spec: {}, rate: 0.5, for: 1m, match: 5s, maxRefused: 0}
  - pick: {state: Ready}
    fault: {node-down: $it.status.nodeName, for: 20s}
  - advance: 1m
  - pick: {state: Ready}
    fault: {spot-reclaim: $it.status.nodeName}
  - advance: 1m
  - pick: {state: Ready}
    fault: {node-down: $it.status.nodeName, for: 2m}
  - advance: 3m
  - expect: {ref: event, has: {reason: RolloutHeld}, count: 0}
