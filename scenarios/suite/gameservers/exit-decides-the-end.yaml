scenario: 1
name: A game that exits with 0 is shut down, and one that fails is Unhealthy
games:
  - {image: "duel:1", exitAfter: 6s}
  - {image: "duel:2", exitAfter: 6s, exitCode: 3}
steps:
  - apply: ../manifests/duel.yaml
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: crasher}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:2"}]}}
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 2}
  - expect: {ref: gs/duel, absent: true}
  - expect: {ref: gs/crasher, has: {status: {state: Unhealthy}}}
