scenario: 1
name: Either replica alone serves xDS at once, and writes once it has the Lease
steps:
  - fault: {crash: controller/0, for: 1m}
  - apply: ../manifests/web.yaml
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080], within: 30s}
  - expect: &stamped
      ref: service/web
      has: {metadata: {annotations: {kuscia.secretflow/ready-time: {$exists: true}}}}
      within: 25s
  - expect: {ref: lease/scrim-controller, has: {spec: {holderIdentity: controller/1}}}
  - advance: 1m
  - fault: {crash: controller/1, for: 1m}
  - apply: ../manifests/cart.yaml
  - request: {host: cart, reaches: [10.0.1.1:7070], within: 30s}
  - expect: {<<: *stamped, ref: service/cart}
  - expect: {ref: lease/scrim-controller, has: {spec: {holderIdentity: controller/0}}}
