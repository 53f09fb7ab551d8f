scenario: 1
name: Only as many matches are marked as exceed the replicas
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - allocate: {spec: {}, times: 5}
  - patch:
      ref: fleet/arena
      merge: {spec: {replicas: 3, allocationOverflow: {labels: {extra: ""}, annotations: {why: shrunk}}}}
  - expect: {ref: gs, selector: extra, has: {metadata: {annotations: {why: shrunk}}}, count: 2}
  - expect: {ref: gs, has: {status: {state: Allocated}}, count: 5}
