scenario: 1
name: A status that was meant for a deleted Fleet does not give its total to a new one of that name
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - allocate: {spec: {}}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 0}}}
  - expect: {ref: fleet/arena, has: {status: {allocations: 1, replicas: 1}}}
  - fault: {stall-watches: gameserversets, for: 10s}
  - fault: {stall-watches: fleets, for: 10s}
  - delete: {ref: fleet/arena}
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10, allocations: 0}}, within: 1m}
