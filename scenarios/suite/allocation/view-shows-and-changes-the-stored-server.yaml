scenario: 1
name: A v1alpha1 manifest runs as a v1 GameServer, and edits through the view lose nothing
steps:
  - apply:
      apiVersion: stable.agones.dev/v1alpha1
      kind: GameServer
      metadata: {name: old, labels: {stable.agones.dev/fleet: legacy}}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs, selector: agones.dev/fleet=legacy, has: {status: {state: Ready}}, count: 1}
  - apply: ../manifests/duel.yaml
  - patch:
      ref: gameserver.stable.agones.dev/duel
      merge: {metadata: {labels: {stable.agones.dev/sdk-map: garden}}}
  - expect:
      ref: gameserver.stable.agones.dev/duel
      has:
        metadata: {finalizers: [stable.agones.dev]}
        status: {state: Ready, counters: null}
  - expect:
      ref: gs/duel
      has:
        metadata: {labels: {agones.dev/sdk-map: garden}, finalizers: [agones.dev/controller]}
        status: {counters: {rooms: {count: 1}}}
  - delete: {ref: gameserver.stable.agones.dev/old}
  - expect: {ref: pod/old, absent: true}
