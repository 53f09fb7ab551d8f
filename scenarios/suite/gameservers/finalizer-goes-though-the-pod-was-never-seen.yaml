scenario: 1
name: A deleted server vanishes, though its Pod came and went while the watch was stalled
steps:
  - fault: {stall-watches: pods, for: 20s}
  - apply: ../manifests/duel.yaml
  - expect: {ref: pod, count: 1}
  - delete: {ref: gs/duel}
  - expect: {ref: pod, count: 0}
  - fault: {compact: true}
  - fault: {drop-watches: true}
  - expect: {ref: gs/duel, absent: true, within: 40s}
