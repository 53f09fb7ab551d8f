scenario: 1
name: Applying a GameServer again does not take its picked ports away
games: [{image: "duel:1", readyAfter: 5s}]
steps:
  # So that the second apply comes before they are published.
  - patch: {ref: node/node-1, subresource: status, merge: {status: {addresses: null}}}
  - apply: &server
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec:
        ports: [{name: game, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gameserver/duel, has: {status: {state: Starting}}}
  - apply: *server
  - patch: {ref: node/node-1, subresource: status, merge: {status: {addresses: [{type: InternalIP, address: 192.168.0.1}]}}}
  - expect:
      ref: gameserver/duel
      has: {spec: {ports: [{hostPort: 7000}]}, status: {state: Ready, ports: [{port: 7000}]}}
      within: 20s
  - patch: {ref: gameserver/duel, merge: {spec: {ports: [{name: other, containerPort: 80}]}}}
  - expect: {ref: gameserver/duel, has: {spec: {ports: [{name: game, containerPort: 7654, hostPort: 7000}]}}}
  - expect: {ref: event, has: {reason: PortsRestored}, count: {$gte: 1}}
