scenario: 1
name: A sidecar that restarts while the API is down keeps its game alive, and writes its calls afterwards
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec:
        ports: [{name: default, containerPort: 7654}]
        counters: {rooms: {capacity: 9}}
        lists: {guests: {capacity: 9}}
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - sdk: {server: duel, call: allocate}
  - fault: {api-down: true, for: 2m}
  - sdk: {server: duel, call: update-counter, args: {name: rooms, countDiff: 1}}
  - fault: {crash: sidecar/duel}
  - advance: 3m
  - expect: {ref: gs/duel, has: {status: {state: Allocated, counters: {rooms: {count: 1}}}}}
  - expect: {ref: pod/duel, has: {status: {initContainerStatuses: [{restartCount: 1}], containerStatuses: [{restartCount: 0}]}}}
