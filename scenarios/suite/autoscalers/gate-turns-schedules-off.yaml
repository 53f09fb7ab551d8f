scenario: 1
name: Without ScheduledAutoscaler a Schedule is refused, and a stored one scales nothing
controller: [--feature-gates=ScheduledAutoscaler=false]
steps:
  - apply: ../manifests/duel-fleet.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel}
      spec:
        fleetName: duel
        policy: {type: Schedule, schedule: {policy: {type: Buffer, buffer: {bufferSize: 6, maxReplicas: 20}}}}
    rejected: needs the feature gate ScheduledAutoscaler
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel, uid: u1}
      spec:
        fleetName: duel
        policy: {type: Schedule, schedule: {policy: {type: Buffer, buffer: {bufferSize: 6, maxReplicas: 20}}}}
  - expect: {ref: event, has: {reason: UnsupportedPolicy}, count: 1}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 2}}, throughout: 1m}
