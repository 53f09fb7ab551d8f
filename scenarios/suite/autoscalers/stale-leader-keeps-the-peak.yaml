scenario: 1
name: A leader whose cache lacks the peak does not write over it
webhooks:
  - name: scaler
    service: default/scaler
    replies:
      - {at: 0s, replicas: 2}
      - {at: 15s, replicas: 8}
      - {at: 25s, replicas: 4}
steps:
  - apply: ../manifests/duel-fleet.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel, annotations: {scrim.dev/scale-down-delay: 3m}}
      spec:
        fleetName: duel
        sync: {fixedInterval: {seconds: 5}}
        policy: {type: Webhook, webhook: {service: {namespace: default, name: scaler, path: scale}}}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 2}}}
  - at: 10s
    fault: {stale-restart: controller/1, for: 1m}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 8}}, within: 20s}
  - fault: {crash: controller/0, for: 2m}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 8}}, throughout: 3m}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 4}}, within: 2m}
