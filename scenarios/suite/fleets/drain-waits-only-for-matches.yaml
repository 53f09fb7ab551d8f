scenario: 1
name: Idle servers leave a drained node after their replacements are Ready, and servers in use stay
nodes: [{name: old}, {name: new, taints: [{key: closed, effect: NoSchedule}]}]
games: [{image: "arena:1", readyAfter: 5s}]
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - allocate: {spec: {}, as: match}
  - pick: {state: Ready, as: reserved}
    sdk: {server: $reserved, call: reserve}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 8}}}
  - patch: {ref: node/new, merge: {spec: {taints: null}}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: {$gte: 8}, replicas: {$lte: 13}}}, throughout: 1m}
    background: true
  - fault: {drain: old}
  - expect: {ref: gs, has: {status: {nodeName: new, state: Ready}}, count: 8, within: 30s}
  - expect: {ref: pod, has: {spec: {nodeName: old}}, count: 2}
  - expect: {ref: fleet/arena, has: {status: {replicas: 10, allocatedReplicas: 1, reservedReplicas: 1}}, throughout: 1m}
  - sdk: {server: $match, call: shutdown}
  - sdk: {server: $reserved, call: ready}
  - expect: {ref: pod, has: {spec: {nodeName: old}}, count: 0, within: 20s}
