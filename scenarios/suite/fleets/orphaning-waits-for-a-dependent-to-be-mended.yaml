scenario: 1
name: Deleting a Fleet without what it owns finishes once a refused dependent is mended
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: duel, uid: duel-uid, finalizers: [orphan]}
      spec:
        replicas: 0
        template:
          spec:
            ports: [{containerPort: 7654}]
            template: {spec: {containers: [{name: game, image: game}]}}
  # With a uid it is restored unchecked, and every later write of it is refused.
  - apply:
      apiVersion: v1
      kind: Service
      metadata:
        name: lobby
        uid: lobby-uid
        annotations: {"bad key": x}
        ownerReferences: [{apiVersion: agones.dev/v1, kind: Fleet, name: duel, uid: duel-uid}]
      spec: {ports: [{port: 80}]}
  - delete: {ref: fleet/duel}
  - expect: {ref: fleet, count: 1, throughout: 5s}
  - patch: {ref: service/lobby, merge: {metadata: {annotations: null}}}
  - expect: {ref: fleet, count: 0}
  - expect: {ref: service, count: 1}
