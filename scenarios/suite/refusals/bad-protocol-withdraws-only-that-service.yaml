scenario: 1
name: A bad protocol withdraws that Service alone, and says why
steps:
  - apply: [../manifests/web.yaml, ../manifests/cart.yaml]
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080], throughout: 15s}
    background: true
  - patch: {ref: service/cart, merge: {metadata: {annotations: {kuscia.secretflow/protocol: HTTP2}}}}
  - request: {host: cart, status: 404}
  - expect:
      ref: event
      count: 1
      has:
        type: Warning
        reason: InvalidProtocol
        involvedObject: {kind: Service, name: cart}
        message: protocol "HTTP2" is not one of HTTP, HTTPS, GRPC, GRPCS; it is not routed
  - patch: {ref: service/cart, merge: {metadata: {annotations: {kuscia.secretflow/protocol: GRPCS}}}}
  - request: {host: cart, reaches: [10.0.1.1:7070]}
