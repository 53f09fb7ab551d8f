scenario: 1
name: ExternalName may not lead to the proxy itself
# https://github.com/projectcontour/contour/issues/3925
steps:
  - apply: ../manifests/partner.yaml
  - request: {host: partner, reaches: ["api.partner.example:443"]}
  - patch: {ref: service/partner, merge: {spec: {externalName: localhost}}}
  - request: {host: partner, status: 404}
  - expect: {ref: event, has: {reason: RefusedExternalName}, count: 1}
  - patch: {ref: service/partner, merge: {spec: {externalName: "127.1"}}}
  - request: {host: partner, status: 404, throughout: 2s}
