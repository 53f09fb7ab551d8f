apiVersion: v1
kind: Pod
metadata: {name: worker, labels: {app: worker}}
spec:
  containers: [{name: main, image: "worker:1", resources: {requests: {cpu: 1500m}}}]
