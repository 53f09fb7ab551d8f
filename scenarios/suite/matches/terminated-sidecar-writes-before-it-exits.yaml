scenario: 1
name: A terminated sidecar writes the calls that it has gathered, and exits with 0
controller: [--sidecar-requests-rate-limit=10s]
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}, within: 20s}
  - sdk: {server: duel, call: set-label, args: {key: map, value: dust}}
  - fault: {terminate: sidecar/duel, for: 4s}
  - expect: {ref: gs/duel, has: {metadata: {labels: {agones.dev/sdk-map: dust}}}, within: 1s}
  - expect:
      ref: pod/duel
      has: {status: {initContainerStatuses: [{restartCount: 1, lastState: {terminated: {exitCode: 0}}}]}}
