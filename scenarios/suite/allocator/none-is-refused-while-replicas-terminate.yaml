scenario: 1
name: While the allocator's replicas terminate in turn, each request gets one server
steps:
  - apply: ../manifests/arena.yaml
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 30}}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 30}}, within: 30s}
  - load: {via: grpc, spec: {}, rate: 0.5, for: 44s, maxRefused: 0, maxWait: 1s, background: true}
  - fault: {terminate: allocator/0}
  - advance: 21s
  - fault: {terminate: allocator/1}
  - advance: 24s
  - expect: {ref: fleet/arena, has: {status: {allocatedReplicas: 22}}, throughout: 5s}
