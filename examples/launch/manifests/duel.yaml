apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: duel}
spec:
  template:
    spec:
      ports: [{name: default, containerPort: 7654}]
      health: {initialDelaySeconds: 60}
      template:
        spec:
          containers:
            - name: game
              image: duel:1
              resources: {requests: {cpu: 750m, memory: 2Gi}}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: duel}
spec:
  fleetName: duel
  policy: {type: Buffer, buffer: {bufferSize: 10, maxReplicas: 400}}
