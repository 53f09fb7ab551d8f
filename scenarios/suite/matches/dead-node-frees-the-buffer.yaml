scenario: 1
name: Idle servers on a dead node are replaced once the node is known to be down
nodes: [{name: node-1}, {name: node-2}]
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - pick: {state: Ready}
    fault: {node-down: $it.status.nodeName}
  - advance: 90s
  - allocate: {spec: {}, times: 2}
