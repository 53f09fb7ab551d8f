scenario: 1
name: scrim-locality writes three files, or none if a label is missing
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/region: eu, topology.kubernetes.io/zone: eu-a}}
  - name: old
    labels:
      failure-domain.beta.kubernetes.io/region: us
      failure-domain.beta.kubernetes.io/zone: us-b
      topology.kubernetes.io/zone: ""
  - {name: half, labels: {topology.kubernetes.io/region: eu}}
steps:
  - locality:
      node: node-1
      files: {region: eu, zone: eu-a, locality: "--locality=region=eu,az=eu-a"}
  - locality:
      node: old
      prefix: aws-
      files: {region: aws-us, zone: aws-us-b, locality: "--locality=region=aws-us,az=aws-us-b"}
  - locality: {node: half, files: {}}
  - locality: {node: half, errorOnMissingLabels: true, rejected: topology.kubernetes.io/zone}
  - locality: {node: nowhere, rejected: not found}
