scenario: 1
name: A new address under the same node name is taken before Ready, and is the end after it
# https://github.com/agones-dev/agones/issues/1245
games: [{image: "duel:2", readyAfter: never}]
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: slow}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:2"}]}}
  - expect: {ref: gs/slow, has: {status: {state: Scheduled}}}
  - patch:
      ref: node/node-1
      subresource: status
      merge:
        status:
          addresses:
            - {type: InternalIP, address: 10.0.0.2}
  - expect: {ref: gs/duel, has: {status: {state: Unhealthy}}}
  - expect: {ref: gs/slow, has: {status: {state: Scheduled, address: 10.0.0.2}}}
