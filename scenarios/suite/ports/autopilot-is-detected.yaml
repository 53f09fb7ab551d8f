scenario: 1
name: Autopilot is known by its webhook, also after an outage
steps:
  - apply:
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: sasecret-redacter.config.common-webhooks.networking.gke.io}
  - fault: {api-down: true, for: 10s}
  - fault: {crash: controller}
  - fault: {crash: apiserver}
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: fixed}
      spec:
        ports: [{name: default, portPolicy: Static, containerPort: 1, hostPort: 9000}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
    rejected: on GKE Autopilot
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}, within: 40s}
  - expect: {ref: pod/duel, has: {metadata: {annotations: {autopilot.gke.io/host-port-assignment: {$exists: true}}}}}
