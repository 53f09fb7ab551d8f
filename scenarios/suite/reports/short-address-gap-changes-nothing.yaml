scenario: 1
name: A node that leaves its address out for a moment ends no match, but one that has lost it does
# https://github.com/agones-dev/agones/issues/4699
steps:
  - patch:
      ref: node/node-1
      subresource: status
      merge:
        status:
          addresses:
            - {type: InternalIP, address: 10.0.0.1}
            - {type: ExternalIP, address: 203.0.113.1}
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - sdk: {server: duel, call: allocate}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}}
  - patch:
      ref: node/node-1
      subresource: status
      merge:
        status:
          addresses:
            - {type: InternalIP, address: 10.0.0.1}
  - patch: {ref: pod/duel, merge: {metadata: {labels: {touched: "1"}}}}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}, throughout: 90s}
  - patch:
      ref: node/node-1
      subresource: status
      merge:
        status:
          addresses:
            - {type: InternalIP, address: 10.0.0.1}
            - {type: ExternalIP, address: 203.0.113.1}
  - expect: {ref: gs/duel, has: {status: {state: Allocated, address: 203.0.113.1}}, throughout: 5m}
  - patch:
      ref: node/node-1
      subresource: status
      merge:
        status:
          addresses:
            - {type: InternalIP, address: 10.0.0.1}
  - expect: {ref: gs/duel, has: {status: {state: Unhealthy}}, within: 2m}
