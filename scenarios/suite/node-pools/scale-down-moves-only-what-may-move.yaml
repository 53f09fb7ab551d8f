scenario: 1
name: A Deployment's Pods are moved off unneeded nodes, and a Pod without a controller keeps its node
nodePools: [{name: web, count: 3, min: 0, max: 3, allocatable: {cpu: 16}}]
steps:
  - apply: ../manifests/worker.yaml
  - apply: ../manifests/lobby.yaml
  - expect: {ref: pod, has: {spec: {nodeName: web-1}}, count: 1}
  - expect: {ref: node, count: 1, within: 12m}
  - expect: {ref: pod, has: {spec: {nodeName: web-1}, status: {phase: Running}}, count: 3}
