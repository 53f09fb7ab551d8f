scenario: 1
name: A day of an autoscaled Fleet of about 1,000 servers
steps:
  - apply: ../../scenarios/suite/manifests/arena.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena}
      spec:
        fleetName: arena
        policy: {type: Buffer, buffer: {bufferSize: 100, maxReplicas: 1200}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 100}}}
  - load: {spec: {}, rate: 0.125, for: 24h, match: 2h, maxRefused: 0}
  - expect: {ref: fleet/arena, has: {status: {replicas: {$gte: 980}}}}
