scenario: 1
name: A crashing set that is scaled to nothing leaves no change for a restart to make
seed: 100716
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
        template: {spec: {ports: [], template: {spec: {containers: [{name: game, image: good}]}}}}
  - at: 1s
    try: true
    patch: {ref: fleet/arena, merge: {spec: {replicas: 6}}}
  - at: 41s
    try: true
    patch:
      ref: fleet/arena
      merge:
        spec: {template: {spec: {template: {spec: {containers: [{name: game, image: crashing}]}}}}}
  - at: 1m58.34s
    try: true
    allocate: {spec: {}, times: 1}
  - at: 1m59.34s
    try: true
    patch: {ref: fleet/arena, merge: {spec: {replicas: 1}}}
