scenario: 1
name: Lists that repeat Nodes and servers free no port and take none
# https://github.com/agones-dev/agones/pull/117
controller: [--min-port=7000, --max-port=7001]
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: a}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: b}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 2}
  - fault: {compact: true, for: 20s}
  - fault: {drop-watches: true, for: 20s}
  - apply: {apiVersion: v1, kind: Node, metadata: {name: node-1}}
  - delete: {ref: gs/a}
  - expect: {ref: gs/a, absent: true, within: 1m}
  - advance: 30s
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
