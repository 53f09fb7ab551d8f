scenario: 1
name: A reservation ends on time, though the sidecar crashes
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - sdk: {server: duel, call: reserve, args: {seconds: 60}}
  - expect: {ref: gs/duel, has: {status: {state: Reserved}}}
  - fault: {crash: sidecar/duel, for: 5s}
  - expect: {ref: gs/duel, has: {status: {state: Reserved}}, throughout: 55s}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
