scenario: 1
name: A Chain falls through an inactive Schedule, a failed webhook and a missing counter
start: "2031-05-10T18:00:00Z"
webhooks:
  - name: scaler
    service: default/scaler
    replies:
      - {at: 0s, replicas: 5}
steps:
  - apply: ../manifests/duel-fleet.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel}
      spec:
        fleetName: duel
        sync: {fixedInterval: {seconds: 10}}
        policy:
          type: Chain
          chain:
            - id: final
              type: Schedule
              schedule:
                between: {start: "2031-05-10T18:01:00Z", end: "2031-05-10T18:02:00Z"}
                # Inside a Schedule, minReplicas may be below bufferSize, as in Agones.
                policy: {type: Buffer, buffer: {bufferSize: 8, minReplicas: 3, maxReplicas: 20}}
            - {type: Webhook, webhook: {service: {namespace: default, name: scaler, path: scale}}}
            - {type: Counter, counter: {key: missing, bufferSize: 1, maxCapacity: 5}}
            - {type: Buffer, buffer: {bufferSize: 3, maxReplicas: 20}}
  - expect: {ref: fas/duel, has: {status: {desiredReplicas: 5, lastAppliedPolicy: "Chain:1:Webhook"}}}
  - fault: {webhook-down: scaler}
  - expect: {ref: fas/duel, has: {status: {ableToScale: true, desiredReplicas: 3, lastAppliedPolicy: "Chain:3:Buffer"}}, within: 15s}
  - at: 1m
    expect: {ref: fleet/duel, has: {spec: {replicas: 8}}, within: 15s}
  - expect: {ref: fas/duel, has: {status: {lastAppliedPolicy: "Chain:final:Schedule"}}}
  - at: 2m
    expect: {ref: fleet/duel, has: {spec: {replicas: 3}}, within: 15s}
  - expect: {ref: event, has: {reason: ChainPolicy, type: Normal}, count: 4}
  # An entry that has ended does not block edits.
  - patch: {ref: fas/duel, json: [{op: remove, path: /spec/policy/chain/3}]}
  - expect: {ref: fas/duel, has: {status: {ableToScale: false}}}
  - expect: {ref: event, has: {reason: ChainPolicy, type: Warning}, count: 1}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 3}}}
