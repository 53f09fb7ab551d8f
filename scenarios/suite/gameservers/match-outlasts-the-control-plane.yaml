scenario: 1
name: A match goes on through every fault of the control plane
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - sdk: {server: duel, call: allocate}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}, throughout: 4m}
    background: true
  - fault: {api-down: true, for: 1m}
  - sdk: {server: duel, call: update-counter, args: {name: rooms, countDiff: 1}}
  - fault: {crash: controller/0, for: 2m}
  - fault: {crash: apiserver, for: 2m}
  - fault: {lose-replies: true, for: 2m}
  - fault: {stall-watches: pods, for: 3m}
  - fault: {compact: true, for: 3m}
  - fault: {drop-watches: true, for: 3m}
  - advance: 4m
  - expect: {ref: gs/duel, has: {status: {counters: {rooms: {count: 2}}}}}
