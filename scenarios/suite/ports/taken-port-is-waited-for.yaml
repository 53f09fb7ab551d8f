scenario: 1
name: With a native sidecar, a server whose port is taken starts once it is free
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
  - expect: {ref: gs/duel, has: {status: {state: Starting}}, throughout: 5s}
  - delete: {ref: gs/first}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
