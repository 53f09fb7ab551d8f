scenario: 1
name: A server that is edited to need no port moves on, and so do the others
# https://github.com/agones-dev/agones/pull/1725
steps:
  - fault: {crash: controller, for: 5s}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: edited}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - patch: {ref: gs/edited, merge: {spec: {ports: null}}}
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 2, within: 20s}
