scenario: 1
name: A restarted controller knows which ports are taken
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: a}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: b}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 2}
  - fault: {crash: controller}
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready, ports: [{port: 7002}]}}}
