scenario: 1
name: A short hang passes, and a long one ends the server
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - fault: {hang: game/duel, for: 4s}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}, throughout: 1m}
  - fault: {hang: game/duel}
  - expect: {ref: gs/duel, has: {status: {state: Unhealthy}}, within: 30s}
