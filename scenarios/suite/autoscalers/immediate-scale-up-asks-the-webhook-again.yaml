scenario: 1
name: An allocation during a webhook's call gets a call of its own
webhooks:
  - name: scaler
    service: default/scaler
    replies:
      - {at: 0s, buffer: 3, delay: 2s}
steps:
  - apply: ../manifests/duel-fleet.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel, annotations: {scrim.dev/scale-up: immediate}}
      spec:
        fleetName: duel
        sync: {fixedInterval: {seconds: 600}}
        policy: {type: Webhook, webhook: {service: {namespace: default, name: scaler, path: scale}}}
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 3}}}
  - allocate: {spec: {}}
  - advance: 1s
  - allocate: {spec: {}}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 5}}, within: 4s}
