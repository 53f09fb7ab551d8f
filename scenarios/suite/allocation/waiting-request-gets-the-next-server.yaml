scenario: 1
name: Requests that wait get servers as they turn Ready, and one that waits too briefly gets none
games: [{image: "duel:1", readyAfter: 10s}]
steps:
  - apply: ../manifests/trio.yaml
  - allocate: {spec: {}, wait: 2s, state: UnAllocated}
  - load: {spec: {}, wait: 45s, rate: 1, for: 2s, maxRefused: 0, background: true}
  - allocate: {spec: {}, wait: 45s, key: ticket, times: 2}
  - expect: {ref: gs, has: {status: {state: Allocated}}, count: 3}
