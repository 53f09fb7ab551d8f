scenario: 1
name: Requests wait for servers that return to Ready
params: {wait: 9s}
steps:
  - include: ../steps/two-ready-duels.yaml
  - pick: {state: Ready}
    load: {spec: {}, rate: 2, for: 2s, match: 3s, release: {call: ready}, retry: {every: 1s, for: "${wait}"}, maxRefused: 0}
  - advance: 4s
  - expect: {ref: gs/$it, has: {status: {state: Ready}}}
