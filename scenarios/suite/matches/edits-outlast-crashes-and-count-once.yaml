scenario: 1
name: Labels, counts and list values outlast crashes before and after their write, and count once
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
  - sdk: {server: duel, call: set-label, args: {key: map, value: dust}}
  - sdk: {server: duel, call: update-counter, args: {name: rooms, countDiff: 1}}
  - sdk: {server: duel, call: add-list-value, args: {name: guests, value: ann}}
  - fault: {crash: sidecar/duel}
  - expect:
      ref: gs/duel
      has:
        metadata: {labels: {agones.dev/sdk-map: dust}}
        status: {counters: {rooms: {count: 1}}, lists: {guests: {values: [ann]}}}
  - advance: 11m  # So that the kubelet restarts it at once again.
  - fault: {crash: sidecar/duel, afterWrites: 1}
  - sdk: {server: duel, call: update-counter, args: {name: rooms, countDiff: 2}}
  - expect: {ref: gs/duel, has: {status: {counters: {rooms: {count: 3}}}}, throughout: 30s}
