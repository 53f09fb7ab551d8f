scenario: 1
name: 1000m is 1, so respelling it starts no rollout, and changing it does
# https://github.com/agones-dev/agones/issues/975
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: arena}
      spec:
        replicas: 1
        template:
          spec:
            template:
              spec: {containers: [{name: game, image: "arena:1", resources: {limits: {cpu: 1000m}}}]}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 1}}}
  - apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: arena}
      spec:
        replicas: 1
        template:
          spec:
            template:
              spec: {containers: [{name: game, image: "arena:1", resources: {limits: {cpu: 1}}}]}
  - expect: {ref: event, has: {reason: CreatingGameServerSet}, count: 1, throughout: 10s}
  - apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: arena}
      spec:
        replicas: 1
        template:
          spec:
            template:
              spec: {containers: [{name: game, image: "arena:1", resources: {limits: {cpu: 0.2}}}]}
  - expect: {ref: event, has: {reason: CreatingGameServerSet}, count: 2}
