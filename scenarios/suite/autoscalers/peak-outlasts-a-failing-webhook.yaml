scenario: 1
name: The delay starts when a webhook first wants less, however long it failed before
webhooks: [{name: capacity, service: default/capacity, replies: [{at: 0s, replicas: 4}, {at: 1m, status: 503}, {at: 5m, replicas: 2}]}]
steps:
  - apply: ../manifests/duel-fleet.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel, annotations: {scrim.dev/scale-down-delay: 2m}}
      spec: {fleetName: duel, policy: {type: Webhook, webhook: {service: {namespace: default, name: capacity}}}}
  - {at: 1m, expect: {ref: fleet/duel, has: {spec: {replicas: 4}}, throughout: 5m30s}}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 2}}, within: 2m}
