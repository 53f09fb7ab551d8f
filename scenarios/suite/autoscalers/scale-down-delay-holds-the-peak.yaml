scenario: 1
name: Each peak is held for the delay, and a lower maxReplicas applies at once
webhooks:
  - name: scaler
    service: default/scaler
    replies:
      - {at: 0s, replicas: 8}
      - {at: 35s, replicas: 5}
      - {at: 1m35s, replicas: 3}
steps:
  - apply: ../manifests/duel-fleet.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel, annotations: {scrim.dev/scale-down-delay: 3m}}
      spec:
        fleetName: duel
        sync: {fixedInterval: {seconds: 10}}
        policy: {type: Webhook, webhook: {service: {namespace: default, name: scaler, path: scale}}}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 8}}}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 8}}, throughout: 3m15s}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 5}}, within: 25s}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 5}}, throughout: 40s}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 3}}, within: 25s}
  - patch: {ref: fas/duel, merge: {spec: {policy: {type: Buffer, buffer: {bufferSize: 1, maxReplicas: 2}}}}}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 2}}}
