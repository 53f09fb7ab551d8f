scenario: 1
name: A server keeps its picked ports when one edit drops its annotations and the next its ports
seed: 1187
steps:
  - at: 1s
    try: true
    apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: three}
      spec:
        counters: {rooms: {capacity: 2}}
        ports: []
        template: {spec: {containers: [{name: game, image: slow}]}}
  - at: 1.1s
    try: true
    apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: three}
      spec:
        counters: {rooms: {capacity: 2}}
        ports: [{containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: good}]}}
  - at: 1.1s
    try: true
    pick: {within: 0s}
    patch: {ref: gameserver/$it, merge: {metadata: {annotations: null}}}
