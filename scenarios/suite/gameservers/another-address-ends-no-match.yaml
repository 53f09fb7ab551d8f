scenario: 1
name: A short address gap ends no match, even on a node that has gained another address
steps:
  - patch:
      ref: node/node-1
      subresource: status
      merge: {status: {addresses: [{type: ExternalIP, address: 203.0.113.1}]}}
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - sdk: {server: duel, call: allocate}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}}
  - patch:
      ref: node/node-1
      subresource: status
      merge: {status: {addresses: [{type: ExternalIP, address: 203.0.113.2}]}}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}, throughout: 90s}
  - expect: {ref: gs/duel, has: {status: {state: Unhealthy}}, within: 1m}
