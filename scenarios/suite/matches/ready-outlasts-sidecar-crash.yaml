scenario: 1
name: A Ready that was acknowledged outlasts a crash of the sidecar
games: [{image: "duel:1", readyAfter: never}]
steps:
  - apply: ../manifests/duel-fleet.yaml
  - pick: {state: Scheduled}
    sdk: {server: $it, call: ready}
  - fault: {crash: sidecar/$it}
  - expect: {ref: gs/$it, has: {status: {state: Ready}}, within: 2m}
