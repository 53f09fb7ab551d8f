# Another team writes this Service's EndpointSlices.
apiVersion: v1
kind: Service
metadata: {name: lobby}
spec:
  ports: [{name: http, port: 80, targetPort: 8080}]
