scenario: 1
name: A spot reclaim gives a match 15s, whatever its budget, and the pool replaces the node
nodePools: [{name: spot, count: 1, max: 1, startAfter: 20s}]
games: [{image: "duel:1", onTerm: ignore}]
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - sdk: {server: duel, call: allocate}
  - fault: {spot-reclaim: spot-1}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}, throughout: 13s}
  - expect: {ref: gs/duel, has: {status: {state: Unhealthy}}, within: 5s}
  - expect: {ref: node/spot-1, absent: true, within: 20s}
  - expect: {ref: node/spot-2, has: {status: {conditions: [{type: Ready, status: "True"}]}}, within: 35s}
