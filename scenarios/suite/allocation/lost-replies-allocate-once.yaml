scenario: 1
name: A write whose reply is lost is recognised, and neither repeated nor left behind
steps:
  - apply: ../manifests/trio.yaml
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 3}
  - fault: {lose-replies: true}
  - allocate: {spec: {}, as: match}
  - allocate:
      spec:
        selectors: [{gameServerState: Allocated}]
        counters: {rooms: {action: Increment, amount: 1}}
      times: 2
  - expect: {ref: gs, has: {status: {state: Allocated}}, count: 1}
  - expect: {ref: gs/$match, has: {status: {counters: {rooms: {count: 2}}}}}
