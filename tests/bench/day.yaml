scenario: 1
name: A day that peaks at 1,000 servers on 100 nodes
nodePools:
  - {name: games, count: 30, min: 10, max: 110, zones: [a, b], allocatable: {cpu: 8, memory: 32Gi}, pricePerHour: 0.38}
steps:
  - apply:
      - apiVersion: agones.dev/v1
        kind: Fleet
        metadata: {name: duel}
        spec:
          template:
            spec:
              ports: [{name: default, containerPort: 7654}]
              template: {spec: {containers: [{name: game, image: "duel:1", resources: {requests: {cpu: 750m}}}]}}
      - apiVersion: autoscaling.agones.dev/v1
        kind: FleetAutoscaler
        metadata: {name: duel}
        spec: {fleetName: duel, policy: {type: Buffer, buffer: {bufferSize: 80, maxReplicas: 1100}}}
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 80}}}
  - load:
      spec: {}
      demand:
        - {at: 0h, rate: 0.2}
        - {at: 5h, rate: 0.05}
        - {at: 12h, rate: 0.3}
        - {at: 17h, rate: 0.6}
        - {at: 20h, rate: 1}
        - {at: 24h, rate: 0.2}
      match: 15m
      retry: {every: 5s, for: 1m}
      maxRefused: 1%
