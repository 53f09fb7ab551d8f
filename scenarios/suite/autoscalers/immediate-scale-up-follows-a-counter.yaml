scenario: 1
name: A Counter policy also reacts when a match's own server fills up
steps:
  - apply: ../manifests/arena.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena, annotations: {scrim.dev/scale-up: immediate}}
      spec:
        fleetName: arena
        sync: {fixedInterval: {seconds: 600}}
        policy: {type: Counter, counter: {key: rooms, bufferSize: 5, maxCapacity: 100}}
  - expect: {ref: fleet/arena, has: {status: {replicas: 2, readyReplicas: 2}}}
  - allocate: {spec: {}, as: match}
  - sdk: {server: $match, call: update-counter, args: {name: rooms, countDiff: 4}}
  - expect: {ref: fleet/arena, has: {spec: {replicas: 3}}, within: 1s}
