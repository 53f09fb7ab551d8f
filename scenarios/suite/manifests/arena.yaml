apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  replicas: 10
  template:
    spec:
      ports: [{containerPort: 7654}]
      counters: {rooms: {capacity: 4}}
      lists: {guests: {capacity: 5}}
      template:
        metadata: {labels: {game: arena}}
        spec: {containers: [{name: game, image: "arena:1"}]}
