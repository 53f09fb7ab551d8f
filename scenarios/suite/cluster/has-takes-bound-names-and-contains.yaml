scenario: 1
name: A bound name expands in has, and $contains finds an element of a list
nodes: [{name: node-1}, {name: node-2}]
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - allocate: {spec: {}, as: match}
  - expect:
      ref: pod
      has: {metadata: {ownerReferences: {$contains: {name: $match}}}, spec: {nodeName: $match.status.nodeName}}
      count: 1
  - expect: {ref: pod, has: {spec: {containers: {$contains: {name: other}}}}, count: 0}
