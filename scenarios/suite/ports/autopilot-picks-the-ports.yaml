scenario: 1
name: On Autopilot the real ports are published, also beside a None port
controller: [--cloud-product=gke-autopilot]
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec:
        ports:
          - {name: inner, portPolicy: None, containerPort: 6000}
          - {name: game, containerPort: 7654, protocol: TCPUDP}
          - {name: query, portPolicy: Passthrough}
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect:
      ref: gs/duel
      has: {status: {state: Ready, ports: [{port: 6000}, {port: 7000}, {port: 7000}, {port: 7001}]}}
  - expect:
      ref: pod/duel
      has:
        metadata: {annotations: {autopilot.gke.io/primary-container: game}}
        spec:
          securityContext: {seccompProfile: {type: Unconfined}}
          containers: [{ports: [{}, {}, {}, {containerPort: 7001, hostPort: 7001}]}]
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: fixed}
      spec:
        ports: [{name: default, portPolicy: Static, containerPort: 1, hostPort: 9000}]
        scheduling: Distributed
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
    rejected: >-
      spec.scheduling: must be Packed on GKE Autopilot;
      spec.ports[0].portPolicy: cannot be Static on GKE Autopilot
