scenario: 1
name: A change of leader does not end the hold on a peak early
webhooks:
  - name: scaler
    service: default/scaler
    replies:
      - {at: 0s, replicas: 8}
      - {at: 35s, replicas: 3}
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
  - at: 1m
    fault: {crash: controller/0, for: 1m}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 8}}, throughout: 2m40s}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 3}}, within: 1m}
