scenario: 1
name: The API refuses what a real one does
steps:
  - apply:
      apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: sneaky}
      addressType: IPv4
      endpoints: [{addresses: [127.0.0.1]}]
    rejected: loopback
  - apply: ../manifests/web.yaml
  - patch: {ref: endpointslice/web-1, merge: {addressType: FQDN}, rejected: immutable}
  - expect: {ref: endpointslice/sneaky, absent: true}
