scenario: 1
name: A server whose Pod is refused goes to Error, once, and says why
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template:
          spec:
            containers: [{name: game}]
  - expect: {ref: gs/duel, has: {status: {state: Error}}}
  - expect: {ref: gs/duel, has: {metadata: {annotations: {agones.dev/errored-at: {$exists: true}}}}}
  - expect: {ref: event, has: {reason: Error, type: Warning}, count: 1}
