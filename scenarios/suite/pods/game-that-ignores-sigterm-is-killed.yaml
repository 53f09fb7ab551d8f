scenario: 1
name: A game goes on after SIGTERM as its script says, and at most for its grace period
games: [{image: "duel:1", onTerm: ignore}, {image: "worker:1", onTerm: {min: 15s, max: 20s}}]
steps:
  - apply: [../manifests/duel.yaml, ../manifests/worker.yaml]
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - fault: {terminate: game/duel}
  - delete: {ref: pod/worker}
  - expect: {ref: pod/worker, has: {status: {phase: Running}}, throughout: 13s}
  - expect: {ref: pod/worker, absent: true, within: 7s}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}, throughout: 8s}
  - expect: {ref: pod/duel, has: {status: {containerStatuses: [{state: {terminated: {exitCode: 137}}}]}}}
