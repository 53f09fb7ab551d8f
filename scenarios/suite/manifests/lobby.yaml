# An application as people write it: a Deployment, and a Service that selects its Pods.
apiVersion: apps/v1
kind: Deployment
metadata: {name: lobby}
spec:
  replicas: 2
  selector: {matchLabels: {app: lobby}}
  template:
    metadata: {labels: {app: lobby, version: one}}
    spec:
      containers:
        - {name: server, image: "lobby:1", ports: [{name: http, containerPort: 8080}]}
---
apiVersion: v1
kind: Service
metadata: {name: lobby}
spec:
  selector: {app: lobby}
  ports: [{port: 80, targetPort: http}]
