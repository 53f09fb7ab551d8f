scenario: 1
name: A development server is Ready at its own address, with no Pod
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: dev, annotations: {agones.dev/dev-address: 192.0.2.7}}
      spec:
        ports: [{name: default, portPolicy: Static, hostPort: 17654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/dev, has: {status: {state: Ready, address: 192.0.2.7, ports: [{port: 17654}]}}}
  - expect: {ref: pod, count: 0}
  - delete: {ref: gs/dev}
  - expect: {ref: gs/dev, absent: true}
