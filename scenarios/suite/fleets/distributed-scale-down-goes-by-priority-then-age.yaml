scenario: 1
name: A Distributed scale-down goes by priorities, and then takes the oldest
steps:
  - apply: ../manifests/arena.yaml
  - patch:
      ref: fleet/arena
      merge: {spec: {replicas: 1, scheduling: Distributed, priorities: [{type: Counter, key: rooms}]}}
  - expect: {ref: fleet/arena, has: {status: {replicas: 1, readyReplicas: 1}}}
  - allocate: {spec: {}, as: oldest}
  - advance: 2s
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 2}}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 1}}}
  - allocate: {spec: {counters: {rooms: {action: Increment, amount: 1}}}, as: fullest}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 3}}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 1}}}
  - sdk: {server: $oldest, call: ready}
  - sdk: {server: $fullest, call: ready}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 3}}}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 2}}}
  - expect: {ref: gs/$fullest, absent: true}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 1}}}
  - expect: {ref: gs/$oldest, absent: true}
