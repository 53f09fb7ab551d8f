scenario: 1
name: Servers that Agones made run on, with either kind of sidecar, and keep their ports
steps:
  - apply:  # Their Node and Pods are guessed.
      - apiVersion: agones.dev/v1
        kind: GameServer
        metadata: {name: native, uid: u1, finalizers: [agones.dev]}
        spec:
          container: game
          ports: [{name: default, containerPort: 7654, hostPort: 7000}]
          template: {spec: {containers: [{name: game, image: "duel:1"}]}}
        status: {state: Allocated, nodeName: old-node, address: 203.0.113.9, ports: [{name: default, port: 7000}]}
      - apiVersion: agones.dev/v1
        kind: GameServer
        metadata: {name: plain, uid: u2, finalizers: [agones.dev], annotations: {agones.dev/ready-container-id: c1}}
        spec:
          container: game
          ports: [{name: default, containerPort: 7654, hostPort: 7001}]
          template: {spec: {containers: [{name: game, image: "duel:1"}]}}
        status: {state: Ready, nodeName: old-node, address: 203.0.113.9, ports: [{name: default, port: 7001}]}
  - fault: {crash: controller}
  - expect: {ref: gs/native, has: {status: {state: Allocated, address: 203.0.113.9}}, throughout: 2m}
  - expect: {ref: gs/plain, has: {status: {state: Ready}}}
  - expect: {ref: event, count: 0}
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {ports: [{port: 7002}]}}}
  - fault: {crash: game/plain}
  - expect: {ref: gs/plain, has: {status: {state: Unhealthy}}}
  - sdk: {server: native, call: shutdown}
  - expect: {ref: gs/native, absent: true}
