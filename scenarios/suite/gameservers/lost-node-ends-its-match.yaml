scenario: 1
name: A match on a dead node ends once its Pod is evicted
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - sdk: {server: duel, call: allocate}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}}
  - fault: {node-down: node-1}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}, throughout: 6m}
  - expect: {ref: gs/duel, has: {status: {state: Unhealthy}}, within: 1m}
