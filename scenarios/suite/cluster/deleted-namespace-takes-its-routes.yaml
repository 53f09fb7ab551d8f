scenario: 1
name: A deleted namespace takes its routes along
controller: [--gateway-namespace=shop]
steps:
  - {apply: [../manifests/web.yaml, ../manifests/lobby.yaml], namespace: shop}
  - request: {host: lobby, reachesPods: {selector: app=lobby, port: 8080, namespace: shop}}
  - delete: {ref: namespace/shop}
  - expect: {ref: namespace/shop, absent: true, within: 1m}
  - request: {host: web, status: 404}
