scenario: 1
name: A server on a node that is not ready is not handed out
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - patch:
      ref: node/node-1
      subresource: status
      merge: {status: {conditions: [{type: Ready, status: Unknown}]}}
  - allocate: {spec: {}, state: UnAllocated}
  - patch: {ref: node/node-1, subresource: status, merge: {status: {conditions: null}}}
  - allocate: {spec: {}}
