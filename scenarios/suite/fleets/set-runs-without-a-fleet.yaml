scenario: 1
name: A GameServerSet runs on its own, and its template cannot change
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServerSet
      metadata: {name: solo}
      spec:
        replicas: 2
        template:
          spec:
            template: {spec: {containers: [{name: game, image: "arena:1"}]}}
  - expect: {ref: gss/solo, has: {status: {readyReplicas: 2}}}
  - patch:
      ref: gss/solo
      merge: {spec: {template: {spec: {health: {disabled: true}}}}}
      rejected: "spec.template: cannot be changed"
  - patch: {ref: gss/solo, merge: {spec: {replicas: 1}}}
  - expect: {ref: gs, selector: "agones.dev/gameserverset=solo", count: 1}
  - delete: {ref: gss/solo}
  - expect: {ref: pod, count: 0}
