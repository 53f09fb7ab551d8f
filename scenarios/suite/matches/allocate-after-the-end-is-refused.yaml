scenario: 1
name: A game is not told that it is Allocated once its server has ended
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
  - fault: {stall-watches: gameservers, for: 5s}
  - patch: {ref: gs/duel, merge: {status: {state: Unhealthy}}}
  - sdk: {server: duel, call: allocate, rejected: Unhealthy}
