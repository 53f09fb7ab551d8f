scenario: 1
name: A game that exits on SIGTERM leaves its server Unhealthy
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - fault: {terminate: game/duel}
  - expect: {ref: pod/duel, has: {status: {containerStatuses: [{state: {terminated: {exitCode: 143}}}]}}}
  - expect: {ref: gs/duel, has: {status: {state: Unhealthy}}}
