scenario: 1
name: The webhook refuses a bad GameServer, with the path of each field
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: a}
      spec:
        ports:
          - {containerPort: 1, hostPort: 7000}
          - {portPolicy: Passthrough, containerPort: 1, range: voice}
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
    rejected: >-
      spec.ports[0].hostPort: cannot be given with the policy Dynamic;
      spec.ports[1].containerPort: cannot be given with the policy Passthrough;
      spec.ports[1].range: the controller has no port range "voice"
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: b}
      spec:
        template:
          spec:
            containers: [{name: game, image: a}, {name: logs, image: b}]
    rejected: "spec.container: must say which"
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: c}
      spec:
        template:
          spec:
            containers: [{name: game, image: a, resources: {requests: {cpu: "0.2"}, limits: {cpu: 100m}}}]
    rejected: "containers[0].resources.requests[cpu]: is above its limit"
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: d}
      spec:
        players: {initialCapacity: 4}
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
    rejected: "spec.players: needs the feature gate PlayerTracking"
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: e, annotations: {scrim.dev/gateway-port: default}}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
    rejected: there is no TCP port "default"
  - expect: {ref: gs, count: 0}
