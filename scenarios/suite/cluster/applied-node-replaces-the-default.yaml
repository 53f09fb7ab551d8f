scenario: 1
name: An applied Node replaces the default one, with its capacity
steps:
  - apply:
      apiVersion: v1
      kind: Node
      metadata: {name: node-1}
      status: {allocatable: {pods: "1"}}
  - advance: 1s
  - apply: ../manifests/lobby.yaml
  - expect: {ref: pod, has: {status: {phase: Running}}, count: 1}
  - expect: {ref: pod, has: {status: {phase: Pending}}, count: 1, throughout: 3s}
