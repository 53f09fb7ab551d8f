scenario: 1
name: A port that turns Dynamic before the controller has seen its server still gets a number
steps:
  - fault: {merge-events: true, for: 3s}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec:
        ports: [{portPolicy: Static, containerPort: 80, hostPort: 7500}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - patch: {ref: gameserver/duel, merge: {spec: {ports: [{containerPort: 7654}]}}}
  - expect: {ref: gameserver/duel, has: {status: {state: Ready, ports: [{port: 7000}]}}}
