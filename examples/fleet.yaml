apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: sample}
spec:
  replicas: 3
  template:
    spec:
      ports: [{name: default, containerPort: 7654}]
      template:
        spec:
          containers: [{name: game, image: "sample-game:1"}]
