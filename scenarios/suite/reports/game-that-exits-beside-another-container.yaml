scenario: 1
name: A game that will not restart ends its server, though another container runs on
# https://github.com/agones-dev/agones/issues/4728
games: [{image: "duel:1", readyAfter: never, exitAfter: 4s}]
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec:
        ports: [{name: default, containerPort: 7654}]
        container: game
        template:
          spec:
            containers: [{name: game, image: "duel:1"}, {name: logs, image: "logs:1"}]
  - expect: {ref: gs/duel, has: {status: {state: Scheduled}}}
  - expect: {ref: gs/duel, absent: true}
  - expect: {ref: pod, count: 0}
