scenario: 1
name: A flag allows ExternalName to be local
controller: [--allow-local-external-names]
steps:
  - apply: ../manifests/partner.yaml
  - patch: {ref: service/partner, merge: {spec: {externalName: localhost}}}
  - request: {host: partner, reaches: ["localhost:443"]}
