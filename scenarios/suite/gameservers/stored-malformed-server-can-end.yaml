scenario: 1
name: A stored server with a malformed template goes to Error, says why, and can be deleted
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel, uid: stored, finalizers: [agones.dev/controller]}
      spec:
        container: game
        template: {spec: {containers: [{name: game, image: a, env: [{name: PORT, value: 7777}]}]}}
      status: {state: Creating}
  - expect: {ref: gs/duel, has: {status: {state: Error}}}
  - expect: {ref: event, has: {reason: Error, type: Warning}, count: 1}
  - delete: {ref: gs/duel}
  - expect: {ref: gs/duel, absent: true}
