scenario: 1
name: A Fleet follows its webhook, and is left alone while that is down
webhooks:
  - name: scaler
    service: default/scaler
    replies:
      - {at: 0s, replicas: 4}
      - {at: 1m, buffer: 2}
steps:
  - apply: ../manifests/duel-fleet.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel}
      spec:
        fleetName: duel
        sync: {fixedInterval: {seconds: 10}}
        policy: {type: Webhook, webhook: {service: {namespace: default, name: scaler, path: scale}}}
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 4}}}
  - expect: {ref: fas/duel, has: {status: {ableToScale: true, desiredReplicas: 4, lastAppliedPolicy: Webhook}}}
  - allocate: {spec: {}, times: 3}
  - at: 1m
    expect: {ref: fleet/duel, has: {spec: {replicas: 5}}, within: 15s}
  - fault: {webhook-down: scaler, for: 1m}
  - expect: {ref: fas/duel, has: {status: {ableToScale: false, desiredReplicas: 0, lastAppliedPolicy: ""}}, within: 15s}
  - allocate: {spec: {}}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 5}}, throughout: 40s}
  - expect: {ref: event, has: {reason: FleetAutoscaler, type: Warning}, count: 1}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 6}}, within: 20s}
  - expect: {ref: fas/duel, has: {status: {ableToScale: true}}}
  # A second outage has an Event of its own.
  - fault: {webhook-down: scaler, for: 20s}
  - advance: 15s
  - expect: {ref: event, has: {reason: FleetAutoscaler, type: Warning}, count: 2}
