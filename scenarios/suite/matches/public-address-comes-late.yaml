scenario: 1
name: Players are sent to a node's public address, even if it came after the server was Ready
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - patch:
      ref: node/node-1
      subresource: status
      merge: {status: {addresses: [{type: InternalIP, address: 192.168.0.1}, {type: ExternalIP, address: 203.0.113.7}]}}
  - advance: 1m
  - allocate: {spec: {}, has: {status: {address: 203.0.113.7}}}
