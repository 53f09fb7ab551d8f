apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: duel}
spec:
  ports: [{name: default, containerPort: 7654}]
  counters: {rooms: {count: 1, capacity: 3}}
  lists: {guests: {values: [ann]}}
  template: {spec: {containers: [{name: game, image: "duel:1"}]}}
