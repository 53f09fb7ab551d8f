scenario: 1
name: A List policy plans to remove no Allocated server, however empty, and so does not flap
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - allocate: {spec: {}, times: 4}
  - allocate: {spec: {lists: {guests: {addValues: [a, b, c, d, e]}}}, times: 2}
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena}
      spec:
        fleetName: arena
        sync: {fixedInterval: {seconds: 2}}
        policy: {type: List, list: {key: guests, bufferSize: 6, maxCapacity: 100}}
  - expect: {ref: fleet/arena, has: {spec: {replicas: 6}}, throughout: 1m}
  - expect: {ref: event, has: {reason: AutoScalingFleet}, count: 1}
