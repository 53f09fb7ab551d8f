scenario: 1
name: An empty reply, an error, absurd replicas and a late reply each scale nothing
webhooks:
  - name: scaler
    service: default/scaler
    replies:
      - {at: 0s, status: 200}
      - {at: 20s, status: 500}
      - {at: 40s, replicas: 2000000000}
      - {at: 1m, replicas: -1}
      - {at: 1m20s, replicas: 9, delay: 16s}
      - {at: 2m10s, replicas: 3, delay: 14s}
steps:
  - apply: ../manifests/duel-fleet.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel}
      spec:
        fleetName: duel
        sync: {fixedInterval: {seconds: 5}}
        policy: {type: Webhook, webhook: {service: {namespace: default, name: scaler, path: scale}}}
  - expect: {ref: fas/duel, has: {status: {ableToScale: false}}, throughout: 2m}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 2}}}
  - expect: {ref: event, has: {reason: FleetAutoscaler}, count: 4}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 3}}, within: 45s}
