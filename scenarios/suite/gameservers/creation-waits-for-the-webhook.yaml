scenario: 1
name: No server is stored while the webhook is down
steps:
  - fault: {crash: apiserver, for: 20s}
  - expect: {ref: gs, count: 0, throughout: 18s}
    background: true
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
