scenario: 1
name: On a dead node the status counts no Ready server, and a match stays
nodes: [{name: node-1}, {name: node-2}]
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - allocate: {spec: {}, as: match}
  - fault: {node-down: $match.status.nodeName}
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 0, allocatedReplicas: 1}}, within: 55s}
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 1, allocatedReplicas: 1}}, within: 30s}
  - expect: {ref: event, has: {reason: Unhealthy, message: Its node is down}, count: 1}
  - expect: {ref: gs/$match, has: {status: {state: Allocated}}, throughout: 2m}
