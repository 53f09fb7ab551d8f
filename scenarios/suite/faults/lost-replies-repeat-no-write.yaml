scenario: 1
name: Lost replies post no second Event and do not move the ready time
steps:
  - fault: {lose-replies: true, for: 8s}
  - apply: [../manifests/web.yaml, ../manifests/cart.yaml]
  - patch: {ref: service/cart, merge: {metadata: {annotations: {kuscia.secretflow/protocol: http}}}}
  - advance: 20s
  - fault: {crash: controller}
  - expect: {ref: event, has: {reason: InvalidProtocol}, count: 1, throughout: 30s}
  - expect:
      ref: service/web
      has: {metadata: {annotations: {kuscia.secretflow/ready-time: "2030-01-01T00:00:01Z"}}}
