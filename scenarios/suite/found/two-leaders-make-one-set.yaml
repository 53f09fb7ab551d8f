scenario: 1
name: Two leaders make one set for a template, also after they raced for the last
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
  - at: 5s
    patch:
      ref: fleet/arena
      merge: {spec: {template: {spec: {template: {spec: {containers: [{name: game, image: "arena:2"}]}}}}}}
  - expect: {ref: gameserverset, count: 1}
