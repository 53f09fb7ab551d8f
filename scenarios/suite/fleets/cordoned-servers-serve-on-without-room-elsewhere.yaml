scenario: 1
name: With every node cordoned, idle servers serve on, nothing churns, and an uncordon ends the surge
games: [{image: "arena:1", readyAfter: 5s}]
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - patch: {ref: fleet/arena, merge: {spec: {scheduling: Distributed}}}
  - expect: {ref: event, has: {reason: UpdatingGameServerSet}, count: 1}
  - patch: {ref: node/node-1, merge: {spec: {unschedulable: true}}}
  - fault: {crash: controller}
  - advance: 30s
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10, replicas: 13}}, throughout: 5m}
  - expect: {ref: event, has: {reason: SuccessfulDelete}, count: 0}
  - allocate: {spec: {}}
  - patch: {ref: node/node-1, merge: {spec: {unschedulable: false}}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 9, replicas: 10}}, throughout: 1m}
