scenario: 1
name: A deleted namespace takes its servers along
steps:
  - apply: ../manifests/duel.yaml
    namespace: arena
  - expect: {ref: gs/duel, namespace: arena, has: {status: {state: Ready}}}
  - delete: {ref: namespace/arena}
  - expect: {ref: namespace/arena, absent: true, within: 1m}
