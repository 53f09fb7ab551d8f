scenario: 1
name: A plain sidecar serves its game after SIGTERM, until SIGKILL
controller: [--feature-gates=SidecarContainers=false]
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - fault: {terminate: sidecar/duel}
  - expect: {ref: pod/duel, has: {status: {containerStatuses: [{ready: true, restartCount: 0}, {}]}}, throughout: 28s}
  - expect:
      ref: pod/duel
      has: {status: {containerStatuses: [{restartCount: 1, lastState: {terminated: {exitCode: 137}}}, {}]}}
      within: 3s
