scenario: 1
name: A retry with the same key gets the same server from any replica, until its match is over
# https://github.com/agones-dev/agones/issues/607
steps:
  - apply: ../manifests/trio.yaml
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 3}
  - allocate: &first
      spec: {counters: {rooms: {action: Increment, amount: 1}}}
      key: ticket-1
      has: {status: {gameServerName: ash, counters: {rooms: {count: 1}}}}
  - fault: {crash: apiserver}
  - allocate: *first
  - allocate: *first
  - allocate: {spec: {}, key: ticket-2, has: {status: {gameServerName: birch}}}
  - sdk: {server: ash, call: shutdown}
  - expect: {ref: gs/ash, absent: true}
  - allocate: {spec: {}, key: ticket-1, has: {status: {gameServerName: cedar}}}
  - allocate: {spec: {selectors: [{matchLabels: {a: b}}]}, key: ticket-1, has: {status: {gameServerName: cedar}}}
  - advance: 1s
  - sdk: {server: cedar, call: ready}
  - expect: {ref: gs/cedar, has: {status: {state: Ready}}}
  - sdk: {server: cedar, call: allocate}
  - expect: {ref: gs/cedar, has: {status: {state: Allocated}}}
  - allocate: {spec: {}, key: ticket-1, state: UnAllocated}
