scenario: 1
name: As in Agones, a Fleet with room to spare is not cut below its buffer by maxCapacity
steps:
  - apply: ../manifests/arena.yaml
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 3, template: {spec: {lists: {guests: {values: [a, b, c]}}}}}}}
  - expect: {ref: fleet/arena, has: {status: {replicas: 3, readyReplicas: 3}}, within: 30s}
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena}
      spec:
        fleetName: arena
        sync: {fixedInterval: {seconds: 1}}
        policy: {type: List, list: {key: guests, bufferSize: 3, maxCapacity: 5}}
  - expect: {ref: fleet/arena, has: {spec: {replicas: 2}}, throughout: 30s}
