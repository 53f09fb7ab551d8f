scenario: 1
name: A server whose picks use up the range does not get one number twice
controller: [--min-port=7000, --max-port=7001]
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
      metadata: {name: duel}
      spec:
        ports: [{name: one, containerPort: 1}, {name: two, containerPort: 2}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/duel, has: {status: {state: Ready, ports: [{port: 7001}, {port: 7000}]}}}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: greedy}
      spec:
        ports: [{containerPort: 1}, {containerPort: 2}, {containerPort: 3}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/greedy, has: {status: {state: Error}}}
