scenario: 1
name: A second autoscaler on one Fleet does not fight the first
steps:
  - apply: ../manifests/duel-fleet.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: small}
      spec: {fleetName: duel, policy: {type: Buffer, buffer: {bufferSize: 2, maxReplicas: 20}}}
  - advance: 10s
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: large}
      spec: {fleetName: duel, policy: {type: Buffer, buffer: {bufferSize: 8, maxReplicas: 20}}}
  - advance: 2m
  - expect: {ref: fleetautoscaler, has: {status: {ableToScale: true}}, count: 1, throughout: 3m}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 2}}}
  - expect: {ref: event, has: {reason: AmbiguousAutoscaler, involvedObject: {name: large}}, count: 1}
  - delete: {ref: fleetautoscaler/small}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 8}}}
