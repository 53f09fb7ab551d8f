scenario: 1
name: An edit that drops the status and all metadata leaves a server as it was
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
  - patch: {ref: gs/duel, merge: {status: {state: null}}}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - allocate: {spec: {counters: {rooms: {action: Increment, amount: 2}}, metadata: {labels: {mode: ranked}}}, key: ticket}
  - patch:
      ref: gs/duel
      merge:
        metadata: {labels: null, annotations: null, finalizers: null}
        spec: {container: null, ports: [{name: default, containerPort: 7654}]}
        status: null
  - expect:
      ref: gs/duel
      has:
        metadata: {finalizers: [agones.dev/controller], labels: {mode: ranked}}
        spec: {container: game, ports: [{hostPort: 7000}]}
        status: {state: Allocated, ports: [{port: 7000}], counters: {rooms: {count: 2}}}
  - allocate: {spec: {}, key: ticket, has: {status: {gameServerName: duel}}}
  - patch: {ref: gs/duel, merge: {metadata: {labels: null}}}
  - allocate: {spec: {}, key: ticket, has: {status: {gameServerName: duel}}}
  - advance: 1s
  - sdk: {server: duel, call: ready}
  - patch: {ref: gs/duel, merge: {metadata: {annotations: null}}}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - sdk: {server: duel, call: shutdown}
  - expect: {ref: gs/duel, absent: true}
