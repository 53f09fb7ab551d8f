scenario: 1
name: Ten webhooks that never answer do not hold up an eleventh autoscaler
webhooks:
  - name: scaler
    service: default/scaler
    replies:
      - {at: 0s, replicas: 1, delay: 1h}
  - {name: quick, url: "https://quick.example/scale", replies: [{at: 0s, replicas: 5}]}
steps:
  - apply:
      - &scaler
        apiVersion: autoscaling.agones.dev/v1
        kind: FleetAutoscaler
        metadata: {name: slow-1}
        spec: &spec
          fleetName: slow-1
          policy: {type: Webhook, webhook: {service: {namespace: default, name: scaler, path: scale}}}
      - &fleet
        apiVersion: agones.dev/v1
        kind: Fleet
        metadata: {name: slow-1}
        spec: {template: {spec: {template: {spec: {containers: [{name: game, image: "duel:1"}]}}}}}
      - {<<: *scaler, metadata: {name: slow-2}, spec: {<<: *spec, fleetName: slow-2}}
      - {<<: *fleet, metadata: {name: slow-2}}
      - {<<: *scaler, metadata: {name: slow-3}, spec: {<<: *spec, fleetName: slow-3}}
      - {<<: *fleet, metadata: {name: slow-3}}
      - {<<: *scaler, metadata: {name: slow-4}, spec: {<<: *spec, fleetName: slow-4}}
      - {<<: *fleet, metadata: {name: slow-4}}
      - {<<: *scaler, metadata: {name: slow-5}, spec: {<<: *spec, fleetName: slow-5}}
      - {<<: *fleet, metadata: {name: slow-5}}
      - {<<: *scaler, metadata: {name: slow-6}, spec: {<<: *spec, fleetName: slow-6}}
      - {<<: *fleet, metadata: {name: slow-6}}
      - {<<: *scaler, metadata: {name: slow-7}, spec: {<<: *spec, fleetName: slow-7}}
      - {<<: *fleet, metadata: {name: slow-7}}
      - {<<: *scaler, metadata: {name: slow-8}, spec: {<<: *spec, fleetName: slow-8}}
      - {<<: *fleet, metadata: {name: slow-8}}
      - {<<: *scaler, metadata: {name: slow-9}, spec: {<<: *spec, fleetName: slow-9}}
      - {<<: *fleet, metadata: {name: slow-9}}
      - {<<: *scaler, metadata: {name: slow-10}, spec: {<<: *spec, fleetName: slow-10}}
      - {<<: *fleet, metadata: {name: slow-10}}
  - apply: ../manifests/duel-fleet.yaml
  - advance: 2s
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel}
      spec:
        fleetName: duel
        policy: {type: Webhook, webhook: {url: "https://quick.example/scale"}}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 5}}, within: 0s}
  - expect: {ref: fas, has: {status: {ableToScale: false, lastAppliedPolicy: ""}}, count: 10, within: 20s}
