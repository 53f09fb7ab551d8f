scenario: 1
name: A Buffer autoscaler keeps its buffer within its bounds
steps:
  - apply: ../manifests/arena.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena}
      spec:
        fleetName: arena
        policy: {type: Buffer, buffer: {bufferSize: 2, maxReplicas: 5}}
  - expect: {ref: fleet/arena, has: {status: {replicas: 2, readyReplicas: 2}}}
  - allocate: {spec: {}, times: 2}
  - expect: {ref: fleet/arena, has: {status: {replicas: 4, readyReplicas: 2}}, within: 40s}
  - allocate: {spec: {}, times: 2}
  - expect:
      ref: fas/arena
      has: {status: {desiredReplicas: 5, ableToScale: true, scalingLimited: true, lastScaleTime: {$exists: true}}}
      within: 40s
  - patch:
      ref: fas/arena
      merge: {spec: {policy: {buffer: {bufferSize: 60%, minReplicas: 1, maxReplicas: 20}}}}
  - expect: {ref: fleet/arena, has: {status: {replicas: 10, allocatedReplicas: 4}}}
