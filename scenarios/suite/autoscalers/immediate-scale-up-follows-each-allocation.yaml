scenario: 1
name: An immediate autoscaler refills after each allocation, and scales down only at its interval
steps:
  - apply: ../manifests/duel-fleet.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel, annotations: {scrim.dev/scale-up: immediate}}
      spec:
        fleetName: duel
        sync: {fixedInterval: {seconds: 120}}
        policy: {type: Buffer, buffer: {bufferSize: 3, maxReplicas: 20}}
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 3}}}
  - allocate: {spec: {}, as: first}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 4}}, within: 0s}
  - allocate: {spec: {}, as: second}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 5}}, within: 0s}
  - sdk: {server: $first, call: shutdown}
  - sdk: {server: $second, call: shutdown}
  - advance: 10s
  - allocate: {spec: {}}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 5}}, throughout: 1m}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 4}}, within: 1m}
