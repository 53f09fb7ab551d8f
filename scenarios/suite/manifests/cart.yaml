# A second Service, with one endpoint.
apiVersion: v1
kind: Service
metadata: {name: cart}
spec:
  ports: [{name: grpc, port: 7070}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: cart-1
  labels: {kubernetes.io/service-name: cart}
addressType: IPv4
ports: [{name: grpc, port: 7070}]
endpoints: [{addresses: [10.0.1.1]}]
