scenario: 1
name: A Pod that the cache has not seen is not taken for missing
steps:
  - fault: {stall-watches: pods}
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}, within: 1m}
  - sdk: {server: duel, call: allocate}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}, throughout: 2m}
