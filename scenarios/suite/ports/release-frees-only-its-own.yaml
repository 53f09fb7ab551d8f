scenario: 1
name: A TCPUDP pair and a Static port free no other server's place, even when only a list shows them gone
controller: [--min-port=7000, --max-port=7001]
nodes: [{name: node-1}, {name: node-2}]
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: pair}
      spec:
        ports: [{name: game, containerPort: 1, protocol: TCPUDP}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/pair, has: {status: {state: Ready}}}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: fixed}
      spec:
        ports: [{name: game, portPolicy: Static, containerPort: 1, hostPort: 7001}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/fixed, has: {status: {state: Ready}}}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: stays}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/stays, has: {status: {state: Ready, nodeName: node-2, ports: [{port: 7000}]}}}
  - fault: {stall-watches: gameservers, for: 20s}
  - patch: {ref: gs/pair, merge: {metadata: {finalizers: null}}}
  - patch: {ref: gs/fixed, merge: {metadata: {finalizers: null}}}
  - delete: {ref: gs/pair}
  - delete: {ref: gs/fixed}
  - fault: {compact: true}
  - fault: {drop-watches: true}
  - advance: 30s
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready, ports: [{port: 7001}]}}}
