scenario: 1
name: A Counter autoscaler counts idle old servers as the new ones that will replace them
games: [{image: "arena:2", readyAfter: 20s}]
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - patch:
      ref: fleet/arena
      merge: {spec: {template: {spec: {counters: {seats: {capacity: 2}}, template: {spec: {containers: [{name: game, image: "arena:2"}]}}}}}}
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena}
      spec:
        fleetName: arena
        policy: {type: Counter, counter: {key: seats, bufferSize: 20, maxCapacity: 100}}
  - expect: {ref: fleet/arena, has: {spec: {replicas: 10}}, throughout: 1m}
