scenario: 1
name: gRPC and REST take the same selectors and actions as a GameServerAllocation
steps:
  - apply: ../manifests/trio.yaml
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 3}
  - allocate:
      via: grpc
      spec:
        selectors: [{matchExpressions: [{key: tier, operator: Exists}]}]
        metadata: {labels: {map: garden}}
        counters: {rooms: {action: Increment, amount: 2}}
      has: {status: {gameServerName: cedar, counters: {rooms: {count: 2}}, metadata: {labels: {map: garden}}}}
  - allocate:
      via: rest
      spec:
        preferred: [{gameServerState: Allocated, counters: {rooms: {minAvailable: 1}}}]
        lists: {guests: {addValues: [bo], deleteValues: [ann]}}
      has: {status: {gameServerName: cedar, lists: {guests: {values: [bo], capacity: 3}}}}
  - allocate: {via: rest, spec: {required: {matchLabels: {colour: green}}}, key: ticket, has: {status: {gameServerName: ash}}}
  - allocate: {via: grpc, spec: {}, key: ticket, has: {status: {gameServerName: ash}}}
  - allocate: {spec: {}, key: ticket, has: {status: {gameServerName: ash}}}
  - allocate: {via: grpc, spec: {selectors: [{matchLabels: {colour: green}}]}, state: UnAllocated}
  - allocate: {via: rest, spec: {multiClusterSetting: {enabled: true}}, rejected: "multiClusterSetting.enabled"}
