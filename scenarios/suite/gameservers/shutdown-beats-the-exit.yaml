scenario: 1
name: A game that asks for Shutdown and then exits with an error is shut down, not Unhealthy
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec:
        container: game
        template:
          spec:
            containers: [{name: game, image: "duel:1"}, {name: logs, image: "logs:1"}]
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - sdk: {server: duel, call: shutdown}
  - fault: {crash: game/duel}
  - expect: {ref: gs/duel, absent: true}
