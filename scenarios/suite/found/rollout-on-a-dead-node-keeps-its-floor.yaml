scenario: 1
name: A rollout while every node is down removes no more Ready servers than at other times
seed: 202922
controller: [--max-port=7003]
steps:
  - try: true
    apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: arena}
      spec:
        replicas: 4
        template:
          spec:
            counters: {rooms: {capacity: 2}}
            ports: [{name: a, portPolicy: Passthrough}, {name: b, containerPort: 1}]
            template: {spec: {containers: [{name: game, image: good}]}}
  - at: 10.45s
    try: true
    pick: {state: Ready, within: 5s}
    fault: {node-down: $it.status.nodeName, for: 2m}
  - try: true
    advance: 80s
  - at: 11.45s
    try: true
    patch:
      ref: fleet/arena
      merge:
        spec: {template: {spec: {template: {spec: {containers: [{name: game, image: better}]}}}}}
  - at: 11.45s
    try: true
    load:
      spec: {metadata: {labels: {mode: ranked}}}
      background: true
      for: 4s
      match: 15s
      rate: 2
