scenario: 1
name: A v1alpha1 Fleet runs, and a newer one loses nothing to an edit through the view
steps:
  - apply:
      apiVersion: stable.agones.dev/v1alpha1
      kind: Fleet
      metadata: {name: old}
      spec:
        replicas: 1
        template:
          spec:
            template: {spec: {containers: [{name: game, image: "arena:1"}]}}
  - expect: {ref: gameserver.stable.agones.dev, selector: stable.agones.dev/fleet=old, count: 1}
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - patch: {ref: fleet.stable.agones.dev/arena, merge: {spec: {replicas: 3}}}
  - expect: {ref: fleet.stable.agones.dev/arena, has: {status: {readyReplicas: 3, counters: null}}}
  - expect: {ref: fleet/arena, has: {status: {counters: {rooms: {capacity: 12}}}}}
  - expect: {ref: gss, count: 2}
