scenario: 1
name: A Fleet gets its defaults and one set, and its status sums its servers
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - allocate:
      spec: {counters: {rooms: {action: Increment, amount: 3}}, lists: {guests: {addValues: [ann]}}}
      as: match
  - expect:
      ref: fleet/arena
      has:
        spec: {scheduling: Packed, strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%}}}
        status:
          replicas: 10
          readyReplicas: 9
          allocatedReplicas: 1
          counters: {rooms: {count: 3, capacity: 40, allocatedCount: 3, allocatedCapacity: 4}}
          lists: {guests: {count: 1, capacity: 50, allocatedCount: 1, allocatedCapacity: 5}}
  - expect: {ref: gss, selector: agones.dev/fleet=arena, has: {status: {readyReplicas: 9}}, count: 1}
  - expect: {ref: event, has: {reason: CreatingGameServerSet}, count: 1}
  - sdk: {server: $match, call: reserve, args: {seconds: 0}}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 0}}}
  - expect: {ref: fleet/arena, has: {status: {replicas: 1, reservedReplicas: 1}}}
