scenario: 1
name: Packed servers share a node, and a Distributed one takes the emptiest
nodes: [{name: node-1}, {name: node-2}]
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: a}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/a, has: {status: {state: Ready}}}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: b}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: c}
      spec:
        ports: [{name: default, containerPort: 7654}]
        scheduling: Distributed
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/b, has: {status: {nodeName: node-1}}}
  - expect: {ref: gs/c, has: {status: {nodeName: node-2}}}
