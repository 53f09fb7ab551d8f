scenario: 1
name: While the webhook is down, only an edit that drops the status has to wait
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
  - fault: {crash: apiserver, for: 40s}
  - sdk: {server: duel, call: allocate}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}, throughout: 1m}
    background: true
  - patch: {ref: gs/duel, merge: {status: null, metadata: {labels: {edited: "yes"}}}}
  - expect: {ref: gs/duel, has: {metadata: {labels: {edited: "yes"}}}}
