apiVersion: v1
kind: List
items:
  - apiVersion: agones.dev/v1
    kind: GameServer
    metadata: {name: ash, labels: {colour: green}}
    spec: &spec
      ports: [{name: default, containerPort: 7654}]
      counters: {rooms: {capacity: 3}}
      lists: {guests: {capacity: 3, values: [ann]}}
      template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - apiVersion: agones.dev/v1
    kind: GameServer
    metadata: {name: birch, labels: {colour: blue}}
    spec: *spec
  - apiVersion: agones.dev/v1
    kind: GameServer
    metadata: {name: cedar, labels: {colour: blue, tier: gold}}
    spec: *spec
