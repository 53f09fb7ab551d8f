scenario: 1
name: A game that stops pinging turns Unhealthy, and stays until it is deleted
games: [{image: "duel:1", silentAfter: 1m}]
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}, throughout: 55s}
  - expect: {ref: gs/duel, has: {status: {state: Unhealthy}}, within: 30s}
  - expect: {ref: gs/duel, has: {status: {state: Unhealthy}}, throughout: 5m}
  - delete: {ref: gs/duel}
  - expect: {ref: gs/duel, absent: true}
  - expect: {ref: pod, count: 0}
