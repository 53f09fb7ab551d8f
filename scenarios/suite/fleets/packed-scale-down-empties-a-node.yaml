scenario: 1
name: A Packed scale-down takes the servers of the emptiest node first
steps:
  - apply:
      apiVersion: v1
      kind: Node
      metadata: {name: node-1}
      status: {allocatable: {pods: "3"}}
  - apply: ../manifests/arena.yaml
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 3}
  - apply:
      apiVersion: v1
      kind: Node
      metadata: {name: node-2}
      status: {allocatable: {pods: "5"}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 8}}}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 5}}}
  - expect: {ref: gs, has: {status: {nodeName: node-2, state: Ready}}, count: 5}
  - expect: {ref: gs, count: 5}
