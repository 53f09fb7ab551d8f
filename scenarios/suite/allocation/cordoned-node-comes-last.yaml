scenario: 1
name: A server on a cordoned node is allocated only when no other matches
nodes: [{name: busy, labels: {kind: busy}}, {name: quiet, labels: {kind: quiet}}]
steps:
  - apply:
      - &server
        apiVersion: agones.dev/v1
        kind: GameServer
        metadata: {name: ash}
        spec: {template: {spec: {nodeSelector: {kind: busy}, containers: [{name: game, image: "duel:1"}]}}}
      - {<<: *server, metadata: {name: birch}}
      - <<: *server
        metadata: {name: cedar}
        spec: {template: {spec: {nodeSelector: {kind: quiet}, containers: [{name: game, image: "duel:1"}]}}}
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 3}
  - allocate: {spec: {}, has: {status: {nodeName: busy}}}
  - patch: {ref: node/busy, merge: {spec: {unschedulable: true}}}
  - allocate: {spec: {}, has: {status: {nodeName: quiet}}}
  - allocate: {spec: {}, has: {status: {nodeName: busy}}}
