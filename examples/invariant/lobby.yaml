apiVersion: apps/v1
kind: Deployment
metadata: {name: lobby}
spec:
  replicas: 6
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  selector: {matchLabels: {app: lobby}}
  template:
    metadata: {labels: {app: lobby}}
    spec:
      # One Pod on each node, so that each zone has some to spare.
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: lobby}}}
      containers:
        - {name: server, image: "lobby:1", ports: [{name: http, containerPort: 8080}]}
---
apiVersion: v1
kind: Service
metadata: {name: lobby}
spec:
  selector: {app: lobby}
  ports: [{port: 80, targetPort: http}]
