scenario: 1
name: Servers that keep ending under a quota are each deleted in time
seed: 91008066
controller: [--feature-gates=SidecarContainers=false]
games:
  - image: crashing
    exitAfter: 4s
    exitCode: 1
steps:
  - try: true
    apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: arena}
      spec:
        replicas: 1
        template:
          spec:
            ports: [{name: a, portPolicy: Passthrough}, {name: b, containerPort: 1}]
            template: {spec: {containers: [{name: game, image: good}]}}
  - at: 1s
    try: true
    patch: {ref: fleet/arena, merge: {spec: {replicas: 1}}}
  - at: 42.64s
    try: true
    apply:
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: limit}
      spec: {hard: {count/gameservers.agones.dev: "3"}}
  - at: 43.36s
    try: true
    apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: arena}
      spec:
        replicas: 5
        template:
          spec:
            counters: {rooms: {capacity: 2}}
            ports: [{name: a, portPolicy: Passthrough}, {name: b, containerPort: 1}]
            template: {spec: {containers: [{name: game, image: crashing}]}}
