scenario: 1
name: A drain takes only the servers that allow it
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - sdk: {server: duel, call: allocate}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: lobby}
      spec:
        ports: [{name: default, containerPort: 7654}]
        eviction: {safe: Always}
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/lobby, has: {status: {state: Ready}}}
  - fault: {drain: node-1}
  - expect: {ref: gs/lobby, has: {status: {state: Unhealthy}}}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}, throughout: 2m}
