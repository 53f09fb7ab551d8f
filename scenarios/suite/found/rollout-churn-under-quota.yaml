scenario: 1
name: A crashing rollout under a quota writes at a bounded rate
seed: 91008493
controller: [--feature-gates=SidecarContainers=false]
games:
  - image: crashing
    exitAfter: 4s
    exitCode: 1
steps:
  - at: 1s
    try: true
    apply:
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: limit}
      spec: {hard: {count/gameservers.agones.dev: "3"}}
  - at: 2s
    try: true
    apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: arena}
      spec:
        replicas: 1
        template: {spec: {ports: [], template: {spec: {containers: [{name: game, image: good}]}}}}
  - at: 6.6s
    try: true
    apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: arena}
      spec:
        replicas: 5
        template:
          spec:
            ports: [{name: a, portPolicy: Passthrough}, {name: b, containerPort: 1}]
            template: {spec: {containers: [{name: game, image: crashing}]}}
