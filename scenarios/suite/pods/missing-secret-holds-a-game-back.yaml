scenario: 1
name: A game starts only when the key that it reads from a Secret exists
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec:
        template:
          spec:
            containers:
              - name: game
                image: "duel:1"
                env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: backend, key: token}}}]
                envFrom: [{configMapRef: {name: tuning, optional: true}}]
  - expect: &held {ref: pod/duel, has: {status: {phase: Pending, containerStatuses: [{state: {waiting: {reason: CreateContainerConfigError}}}]}}}
  - expect: {ref: event, has: {type: Warning, reason: Failed}, count: 1}
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: backend}, stringData: {other: x}}
  - expect: {<<: *held, throughout: 1m}
  - patch: {ref: secret/backend, merge: {stringData: {token: x}}}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}, within: 20s}
