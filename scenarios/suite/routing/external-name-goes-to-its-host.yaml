scenario: 1
name: ExternalName goes to its host, on the port and never the target port
steps:
  - apply: ../manifests/partner.yaml
  - request: {host: partner, reaches: ["api.partner.example:443"]}
  - patch: {ref: service/partner, merge: {spec: {externalName: 192.0.2.7}}}
  - request: {host: partner, reaches: [192.0.2.7:443]}
  - patch: {ref: service/partner, merge: {spec: {ports: null}}}
  - request: {host: partner, status: 503}
  - expect: {ref: event, has: {reason: NoTcpPort, involvedObject: {name: partner}}, count: 1}
