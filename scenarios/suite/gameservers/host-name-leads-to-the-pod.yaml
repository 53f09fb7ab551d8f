scenario: 1
name: A server that asks for a host name has it for as long as it lives
controller: [--gameserver-domain=play.example]
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel, annotations: {scrim.dev/gateway-port: web}}
      spec:
        ports: [{name: web, containerPort: 8000, protocol: TCPUDP}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - request: {host: duel.default.play.example, listener: external, reachesPods: {selector: agones.dev/gameserver=duel, port: 8000}}
  - request: {host: duel.default.play.example, reachesPods: {selector: agones.dev/gameserver=duel, port: 8000}, throughout: 5s}
    background: true
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: shy}
      spec:
        ports: [{name: web, containerPort: 8000, protocol: TCP}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - request: {host: shy.default.play.example, status: 404, throughout: 5s}
  - sdk: {server: duel, call: shutdown}
  - request: {host: duel.default.play.example, status: 404}
