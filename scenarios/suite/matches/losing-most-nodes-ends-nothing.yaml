scenario: 1
name: Nodes that are lost one after another, and come back so, lose no server
nodes: [{name: node-1}, {name: node-2}, {name: node-3}]
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - patch: {ref: fleet/duel, merge: {spec: {scheduling: Distributed, replicas: 6}}}
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 6}}}
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 6, throughout: 4m}
    background: true
  - patch: {ref: node/node-1, subresource: status, merge: {status: {conditions: [{type: Ready, status: "Unknown"}]}}}
  - advance: 7s
  - patch: {ref: node/node-2, subresource: status, merge: {status: {conditions: [{type: Ready, status: "Unknown"}]}}}
  - advance: 7s
  - patch: {ref: node/node-3, subresource: status, merge: {status: {conditions: [{type: Ready, status: "Unknown"}]}}}
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 0}}, throughout: 2m}
  - patch: {ref: node/node-1, subresource: status, merge: {status: {conditions: [{type: Ready, status: "True"}]}}}
  - advance: 7s
  - patch: {ref: node/node-2, subresource: status, merge: {status: {conditions: [{type: Ready, status: "True"}]}}}
  - advance: 7s
  - patch: {ref: node/node-3, subresource: status, merge: {status: {conditions: [{type: Ready, status: "True"}]}}}
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 6}}}
