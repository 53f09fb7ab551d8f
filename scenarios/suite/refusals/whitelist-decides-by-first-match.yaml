scenario: 1
name: The whitelist decides by first match, and a refused host goes at once
controller: [--whitelist-file=whitelist.yaml]
steps:
  - apply: [../manifests/web.yaml, ../manifests/cart.yaml, ../manifests/partner.yaml]
  - request: {host: web, reaches: [10.0.0.1:8080]}
  - request: {host: cart, status: 503}
  - request: {host: partner, reaches: ["api.partner.example:443"]}
  - expect: {ref: event, has: {reason: NotInWhitelist}, count: 2}
  - patch: {ref: endpointslice/web-1, merge: {ports: [{name: http, port: 22}]}}
  - patch: {ref: service/partner, merge: {spec: {externalName: other.example}}}
  - request: {host: web, status: 503}
  - request: {host: partner, status: 404}
