scenario: 1
name: Empty nodes go after ten minutes, and a server that is not safe to evict keeps its own
nodePools: [{name: games, count: 3, min: 0, max: 3, allocatable: {cpu: 16}}]
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: node, has: {spec: {taints: [{key: DeletionCandidateOfClusterAutoscaler}]}}, count: 2, within: 11s}
  - expect: {ref: node, count: 3, throughout: 9m50s}
  - expect: {ref: node, count: 1, within: 30s}
  - expect: {ref: gs/duel, has: {status: {state: Ready, nodeName: games-1}}, throughout: 1m}
