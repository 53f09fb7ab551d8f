scenario: 1
name: A Fleet whose game always crashes comes to a bounded rate of writes
games: [{image: "arena:1", exitAfter: 10s}]
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {conditions: [{reason: BackOff}]}}, within: 1m}
