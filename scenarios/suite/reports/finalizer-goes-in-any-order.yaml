scenario: 1
name: A deleted server vanishes, though the news of its Pod comes late or only with a list
# https://github.com/agones-dev/agones/issues/2360
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - fault: {stall-watches: pods, for: 20s}
  - delete: {ref: gs/duel}
  - expect: {ref: pod, count: 0}
  - fault: {compact: true}
  - fault: {drop-watches: true}
  - expect: {ref: gs/duel, absent: true, within: 30s}
