scenario: 1
name: A server whose Pod is deleted turns Unhealthy, and gets no other
# https://github.com/agones-dev/agones/issues/678
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - sdk: {server: duel, call: allocate}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: idle}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/idle, has: {status: {state: Ready}}}
  - delete: {ref: pod/idle}
  - expect: {ref: gs/idle, has: {status: {state: Unhealthy}}, within: 0s}
  - delete: {ref: pod/duel}
  - expect: {ref: gs/duel, has: {status: {state: Unhealthy}}}
  - expect: {ref: pod, count: 0}
  - expect: {ref: pod, count: 0, throughout: 5s}
