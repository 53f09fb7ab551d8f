apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  selector: {matchLabels: {app: logs}}
  template:
    metadata: {labels: {app: logs}}
    spec:
      containers:
        - name: agent
          image: logs:1
          resources: {requests: {cpu: 100m, memory: 200Mi}}
