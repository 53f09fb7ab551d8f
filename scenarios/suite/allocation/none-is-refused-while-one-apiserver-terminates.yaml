scenario: 1
name: While the apiservers terminate in turn, each request gets one server
steps:
  - apply: ../manifests/arena.yaml
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 80}}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 80}}, within: 30s}
  - load: {spec: {}, rate: 4, for: 15s, maxRefused: 0, background: true}
  - fault: {terminate: apiserver/0}
  - advance: 7s
  - fault: {terminate: apiserver/1}
  - advance: 9s
  - expect: {ref: fleet/arena, has: {status: {allocatedReplicas: 60}}, throughout: 10s}
