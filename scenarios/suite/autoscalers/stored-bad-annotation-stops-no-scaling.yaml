scenario: 1
name: A stored autoscaler with a bad annotation scales as without it, and says so
steps:
  - apply: ../manifests/duel-fleet.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel, uid: u1, annotations: {scrim.dev/scale-up: now}}
      spec:
        fleetName: duel
        policy: {type: Buffer, buffer: {bufferSize: 4, maxReplicas: 20}}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 4}}}
  - expect: {ref: event, has: {reason: InvalidAnnotation}, count: 1}
