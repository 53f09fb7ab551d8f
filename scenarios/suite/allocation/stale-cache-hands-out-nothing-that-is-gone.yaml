scenario: 1
name: With a stalled watch, servers that were deleted or taken are passed over
steps:
  - apply: ../manifests/trio.yaml
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 3}
  - advance: 1s
  - fault: {stall-watches: gameservers, for: 30s}
  - patch: {ref: gs/ash, merge: {metadata: {finalizers: null}}}
  - delete: {ref: gs/ash}
  - patch: {ref: gs/birch, merge: {status: {state: Reserved}}}
  - patch: {ref: gs/cedar, merge: {metadata: {labels: {touched: "1"}}}}
  - allocate: {spec: {}, has: {status: {gameServerName: cedar}}}
  - allocate: {spec: {}, state: UnAllocated, times: 4}
