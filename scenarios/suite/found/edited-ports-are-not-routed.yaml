scenario: 1
name: The gateway routes to no port that only an edit has added to a running GameServer
controller: [--gameserver-domain=gs]
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec:
        ports: [{containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gameserver/duel, has: {status: {state: Ready}}}
  - request: {host: duel.default.gs, status: 404, throughout: 5s, background: true}
  - patch:
      ref: gameserver/duel
      merge:
        metadata: {annotations: {scrim.dev/gateway-port: web}}
        spec: {ports: [{name: web, containerPort: 80, protocol: TCP}]}
