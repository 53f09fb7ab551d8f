scenario: 1
name: Servers that are made during crashes and lost replies each get one Pod and one port
steps:
  - fault: {lose-replies: true, for: 4s}
  - fault: {drop-watches: true, for: 30s}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: a}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - fault: {crash: controller/0, for: 30s}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: b}
      spec:
        ports: [{name: default, portPolicy: Static, containerPort: 1, hostPort: 9000, protocol: TCPUDP}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - advance: 17s
  - apply: ../manifests/duel.yaml
  - advance: 50ms
  - fault: {crash: controller}
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 3, within: 1m}
  - expect: {ref: pod, count: 3}
