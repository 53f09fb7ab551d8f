scenario: 1
name: A wrong allocation is refused with its field, and takes no server
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - allocate:
      spec: {multiClusterSetting: {enabled: true}}
      rejected: "spec.multiClusterSetting.enabled: Scrim allocates only in its own cluster"
  - allocate:
      spec: {selectors: [{gameServerState: Reserved}]}
      rejected: spec.selectors[0].gameServerState
  - allocate:
      spec: {selectors: [{matchExpressions: [{key: tier, operator: In}]}]}
      rejected: takes some values
  - allocate: {spec: {metadata: {labels: {mode: "a b"}}}, rejected: is not a valid label}
  - allocate: {spec: {counters: {rooms: {amount: 1}}}, rejected: needs "action"}
  - allocate:
      spec: {selectors: [{counters: {rooms: {minCount: 2, maxCount: 1}}}]}
      rejected: "maxCount: must be 0, or at least minCount"
  - allocate: {spec: {multiClusterSetting: {enabled: false}, scheduling: ""}}
