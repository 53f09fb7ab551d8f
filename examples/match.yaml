scenario: 1
name: A match outlasts a crash of the controller
steps:
  - apply: fleet.yaml
  - expect: {ref: fleet/sample, has: {status: {readyReplicas: 3}}}
  - allocate: {spec: {}}
  - fault: {crash: controller, for: 1m}
  - patch: {ref: fleet/sample, merge: {spec: {replicas: 0}}}
  - expect: {ref: fleet/sample, has: {status: {replicas: 1, allocatedReplicas: 1}}, within: 2m}
