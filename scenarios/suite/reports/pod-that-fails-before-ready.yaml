scenario: 1
name: A Pod that fails or is evicted before Ready makes its server Unhealthy
# https://github.com/agones-dev/agones/issues/2683
games:
  - {image: "duel:1", readyAfter: never}
  - {image: "duel:2", readyAfter: never, exitAfter: 5s, exitCode: 1}
steps:
  - apply: ../manifests/duel.yaml
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: evicted}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: crasher}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:2"}]}}
  - expect: {ref: gs, has: {status: {state: Scheduled}}, count: 3}
  - patch: {ref: pod/duel, subresource: status, merge: {status: {phase: Failed, reason: OutOfpods}}}
  - patch: {ref: pod/evicted, subresource: status, merge: {status: {phase: Failed, reason: Evicted}}}
  - expect: {ref: gs, has: {status: {state: Unhealthy}}, count: 3}
