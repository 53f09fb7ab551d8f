scenario: 1
name: With a plain sidecar, a server whose port is taken is Unhealthy
controller: [--feature-gates=SidecarContainers=false]
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: first}
      spec:
        ports: [{name: default, portPolicy: Static, containerPort: 1, hostPort: 9000}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/first, has: {status: {state: Ready}}}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec:
        ports: [{name: default, portPolicy: Static, containerPort: 1, hostPort: 9000}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/duel, has: {status: {state: Unhealthy}}}
