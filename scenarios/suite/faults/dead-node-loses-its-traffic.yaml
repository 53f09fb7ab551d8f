scenario: 1
name: A dead node's Pods lose their traffic after 50s, and are replaced 300s later
nodes: [{name: node-1}, {name: node-2}]
steps:
  - apply: ../manifests/lobby.yaml
  - request: {host: lobby, reaches: [10.244.0.1:8080, 10.244.0.2:8080]}
  - fault: {node-down: node-1}
  - request: {host: lobby, reaches: [10.244.0.1:8080, 10.244.0.2:8080], throughout: 45s}
  - request: {host: lobby, reaches: [10.244.0.2:8080]}
  - expect: {ref: node/node-1, has: {status: {conditions: [{type: Ready, status: "False"}]}}}
  - advance: 5m
  - request: {host: lobby, reaches: [10.244.0.2:8080, 10.244.0.3:8080]}
