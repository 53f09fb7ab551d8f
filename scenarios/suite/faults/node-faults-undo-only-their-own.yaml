scenario: 1
name: The end of a node's fault undoes no other fault, and no cordon of the user's
nodes: [{name: down}, {name: drained}, {name: cordoned}]
steps:
  - patch: {ref: node/cordoned, merge: &cordon {spec: {unschedulable: true}}}
  - fault: {drain: cordoned, for: 1s}
  - fault: {drain: drained}
  - fault: {drain: drained, for: 1s}
  - fault: {node-down: down}
  - fault: {node-down: down, for: 1m}
  - advance: 2m
  - expect: {ref: node, has: *cordon, count: 2}
  - expect: {ref: node/down, has: {status: {conditions: [{type: Ready, status: "False"}]}}}
