scenario: 1
name: A match keeps the address that its players have, and the next one gets the public address
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec:
        ports: [{name: default, containerPort: 7654}]
        counters: {rooms: {capacity: 9}}
        lists: {guests: {capacity: 9}}
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - allocate: {spec: {}}
  - patch:
      ref: node/node-1
      subresource: status
      merge: {status: {addresses: [{type: InternalIP, address: 192.168.0.1}, {type: ExternalIP, address: 203.0.113.7}]}}
  - expect: {ref: gs/duel, has: {status: {address: 192.168.0.1}}, throughout: 1m}
  - sdk: {server: duel, call: ready}
  - expect: {ref: gs/duel, has: {status: {state: Ready, address: 203.0.113.7}}}
