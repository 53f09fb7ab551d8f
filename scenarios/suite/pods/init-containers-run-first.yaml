scenario: 1
name: A game waits for its init container, and never starts behind one that fails
games: [{image: "fetch-maps:1", exitAfter: 70s}, {image: "migrate:1", exitAfter: 1s, exitCode: 3}]
steps:
  - apply:
      - apiVersion: agones.dev/v1
        kind: GameServer
        metadata: {name: duel}
        spec:
          template: {spec: {initContainers: [{name: maps, image: "fetch-maps:1"}], containers: [{name: game, image: "duel:1"}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: ranks}
        spec: {initContainers: [{name: migrate, image: "migrate:1"}], containers: [{name: main, image: ranks}]}
  - expect: {ref: pod, has: {status: {phase: Pending}}, count: 2, throughout: 1m}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}, within: 15s}
  - expect: {ref: pod/ranks, has: {status: {phase: Pending, initContainerStatuses: [{restartCount: {$gte: 3}}]}}}
