scenario: 1
name: Two leaders keep to one name for a set while its template changes back and forth
steps:
  - fault: {two-leaders: true}
  - at: 3s
    apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: arena}
      spec:
        replicas: 0
        template: {spec: {template: {spec: {containers: [{name: game, image: "arena:1"}]}}}}
  - at: 3100ms
    patch: {ref: fleet/arena, merge: {spec: {template: {metadata: {labels: {build: two}}}}}}
  - at: 3200ms
    patch: {ref: fleet/arena, merge: {spec: {template: {metadata: {labels: {build: three}}}}}}
  - at: 3300ms
    patch: {ref: fleet/arena, merge: {spec: {template: {metadata: {labels: {build: two}}}}}}
  - expect: {ref: gameserverset, count: 1}
