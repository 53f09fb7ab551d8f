# Two of its servers fit a node of 4 CPUs.
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: large}
spec:
  replicas: 2
  template:
    spec:
      ports: [{name: default, containerPort: 7654}]
      template: {spec: {containers: [{name: game, image: "large:1", resources: {requests: {cpu: 1500m}}}]}}
