scenario: 1
name: A new leader whose cache still says Creating makes no second Pod
steps:
  # Holds the server in Creating until the other replica has seen it there.
  - fault: {crash: controller, afterWrites: 1, for: 5s}
  - apply: ../manifests/duel.yaml
  - advance: 2s
  - expect: {ref: gs/duel, has: {status: {state: Creating}}}
  - fault: {stall-watches: gameservers}
  - expect: {ref: gs/duel, has: {status: {state: RequestReady}}, within: 1m}
  - delete: {ref: pod/duel}
  - expect: {ref: pod/duel, absent: true, within: 1m}
  - fault: {two-leaders: true}
  - expect: {ref: pod/duel, absent: true, throughout: 30s}
