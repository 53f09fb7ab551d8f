scenario: 1
name: A pool keeps its minimum, and the nodes of Pods whose budget allows no eviction
nodePools:
  - {name: spare, count: 3, min: 2, max: 3, taints: [{key: spare, effect: NoSchedule}]}
  - {name: web, count: 2, min: 0, max: 2}
steps:
  - apply:
      - ../manifests/lobby.yaml
      - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: lobby}, spec: {minAvailable: 2, selector: {matchLabels: {app: lobby}}}}
  - advance: 11m
  - expect: {ref: node, selector: scrim.dev/node-pool=spare, count: 2}
  - expect: {ref: node, selector: scrim.dev/node-pool=web, has: {spec: {taints: null}}, count: 2}
