scenario: 1
name: Deleting a Fleet without its servers finishes once the webhook is back
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: duel, finalizers: [orphan]}
      spec:
        replicas: 2
        template:
          spec:
            ports: [{containerPort: 7654}]
            template: {spec: {containers: [{name: game, image: game}]}}
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - fault: {crash: apiserver, for: 20s}
  - delete: {ref: fleet/duel}
  - expect: {ref: fleet, count: 0, within: 2m}
  - expect: {ref: gameserverset, count: 1, has: {status: {readyReplicas: 2}}}
