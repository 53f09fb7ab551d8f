scenario: 1
name: Counter and List autoscalers keep room, and at least one server
steps:
  - apply: ../manifests/arena.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena}
      spec:
        fleetName: arena
        policy: {type: Counter, counter: {key: rooms, bufferSize: 5, maxCapacity: 100}}
  - expect: {ref: fleet/arena, has: {status: {replicas: 2, readyReplicas: 2}}}
  - allocate: {spec: {counters: {rooms: {action: Increment, amount: 4}}}}
  - expect: {ref: fleet/arena, has: {status: {replicas: 3}}, within: 40s}
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena}
      spec:
        fleetName: arena
        policy: {type: List, list: {key: guests, bufferSize: 1, minCapacity: 21, maxCapacity: 100}}
  - expect: {ref: fleet/arena, has: {status: {replicas: 5}}}
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena}
      spec:
        fleetName: arena
        policy: {type: List, list: {key: seats, bufferSize: 1, maxCapacity: 100}}
  - expect: {ref: fas/arena, has: {status: {ableToScale: false}}}
  - expect: {ref: event, has: {reason: FailedComputeReplicas}, count: 1}
