scenario: 1
name: Selectors are tried in order, and the reply says where to connect
steps:
  - apply: ../manifests/trio.yaml
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 3}
  - allocate:
      spec:
        selectors:
          - matchLabels: {colour: red}
          - matchExpressions: [{key: tier, operator: In, values: [gold, silver]}]
          - {}
        metadata: {labels: {mode: duel}, annotations: {map: garden}}
      as: match
      has:
        metadata: {name: cedar}
        status:
          gameServerName: cedar
          address: 192.168.0.1
          nodeName: node-1
          ports: [{name: default, port: {$gte: 7000}}]
          source: local
          metadata: {labels: {mode: duel, tier: gold}}
  - expect:
      ref: gs/$match
      has:
        metadata: {annotations: {map: garden, agones.dev/last-allocated: {$exists: true}}}
        status: {state: Allocated}
  - allocate:
      spec: {required: {matchLabels: {colour: green}}, preferred: [{matchLabels: {colour: blue}}]}
      has: {status: {gameServerName: birch}}
  - allocate: {spec: {}, namespace: kube-system, state: UnAllocated}
  - allocate:
      spec: {required: {matchLabels: {colour: green}, players: {minAvailable: 50}}}
      rejected: "spec.required.players: Scrim does not select by players"
  - allocate:
      spec: {required: {matchLabels: {colour: green}}}
      has: {status: {gameServerName: ash}}
  - allocate: {spec: {}, state: UnAllocated, has: {status: {gameServerName: ""}}}
