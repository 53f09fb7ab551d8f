scenario: 1
name: Allocations under way at SIGTERM are answered, so that no retry takes a second server
steps:
  - apply: ../manifests/arena.yaml
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 60}}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 60}}, within: 30s}
  # With both replicas terminating, the Service uses them until SIGTERM, which comes after 5s.
  - fault: {terminate: apiserver}
  - advance: 4900ms
  - load: {spec: {}, rate: 250, for: 160ms, maxRefused: 0}
  - expect: {ref: fleet/arena, has: {status: {allocatedReplicas: 40}}, throughout: 10s}
