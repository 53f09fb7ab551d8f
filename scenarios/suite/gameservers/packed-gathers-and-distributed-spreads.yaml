scenario: 1
name: Packed servers share a node, and Distributed ones take the emptiest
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
  - expect: {ref: gs/b, has: {status: {nodeName: node-1}}}
  # Packed Pods attract every game's Pod, so Distributed ones spread only where there are none.
  - delete: {ref: gs/a}
  - delete: {ref: gs/b}
  - expect: {ref: pod, count: 0}
  - apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: spread}
      spec:
        replicas: 4
        scheduling: Distributed
        template: {spec: {template: {spec: {containers: [{name: game, image: "duel:1"}]}}}}
  - expect: {ref: gs, has: {status: {nodeName: node-1}}, count: 2}
  - expect: {ref: gs, has: {status: {nodeName: node-2}}, count: 2}
