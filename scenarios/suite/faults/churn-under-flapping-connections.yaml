scenario: 1
name: Services come and go while every connection flaps
steps:
  - apply: ../manifests/web.yaml
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080], throughout: 30s}
    background: true
  - fault: {xds-disconnect: true, for: 8s}
  - fault: {drop-watches: true, for: 8s}
  - apply: [../manifests/cart.yaml, ../manifests/partner.yaml, ../manifests/lobby.yaml]
  - advance: 700ms
  - patch: {ref: service/web, merge: {metadata: {annotations: {kuscia.secretflow/protocol: GRPC}}}}
  - delete: {ref: service/cart}
  - advance: 700ms
  - fault: {compact: true}
  - apply: ../manifests/cart.yaml
  - delete: {ref: service/partner}
  - patch: {ref: service/web, merge: {metadata: {annotations: {kuscia.secretflow/protocol: HTTPS}}}}
  - advance: 10s
  - request: {host: cart, reaches: [10.0.1.1:7070]}
  - request: {host: partner, status: 404}
  - request: {host: lobby, reachesPods: {selector: app=lobby, port: 8080}}
