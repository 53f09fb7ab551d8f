scenario: 1
name: A match that a fault interrupts fails no load
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - load: {spec: {}, rate: 0.1, for: 20s, match: {min: 1m, max: 2m}, maxRefused: 0%}
    background: true
  - pick: {state: Allocated}
    fault: {crash: game/$it}
  - expect: {ref: gs/$it, absent: true}
