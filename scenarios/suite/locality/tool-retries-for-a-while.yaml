scenario: 1
name: scrim-locality outlasts a short outage, and gives up on a long one
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/region: eu, topology.kubernetes.io/zone: eu-a}}
steps:
  - fault: {api-down: true, for: 15s}
  - locality:
      node: node-1
      files: {region: eu, zone: eu-a, locality: "--locality=region=eu,az=eu-a"}
  - fault: {api-down: true}
  - locality: {node: node-1, rejected: cannot read node node-1 within 30s}
