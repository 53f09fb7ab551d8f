scenario: 1
name: A Pod that comes and goes under two leaders leaves its server with one
seed: 16143
controller: [--cloud-product=gke-autopilot]
nodes:
  - name: node-1
    labels: {topology.kubernetes.io/zone: eu-a}
  - name: node-2
    labels: {topology.kubernetes.io/zone: eu-b}
games:
  - image: slow
    readyAfter: 20s
steps:
  - try: true
    apply:
      - apiVersion: agones.dev/v1
        kind: GameServer
        metadata: {name: one}
        spec:
          ports: [{containerPort: 7654}]
          template: {spec: {containers: [{name: game, image: slow}]}}
      - apiVersion: agones.dev/v1
        kind: GameServer
        metadata: {name: two}
        spec:
          counters: {rooms: {capacity: 2}}
          ports: [{containerPort: 7654}]
          template: {spec: {containers: [{name: game, image: slow}]}}
  - at: 8s
    try: true
    fault: {two-leaders: true, for: 300ms}
  - at: 11.53s
    try: true
    fault: {two-leaders: true}
  - at: 12.03s
    try: true
    delete: {ref: gameserver/two}
  - at: 12.03s
    try: true
    fault: {two-leaders: true, for: 300ms}
  - at: 12.13s
    try: true
    fault: {two-leaders: true, for: 300ms}
  - at: 12.63s
    try: true
    pick: {state: Ready, within: 5s}
    sdk: {server: $it, call: allocate}
  - at: 12.64s
    try: true
    apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: three}
      spec:
        counters: {rooms: {capacity: 2}}
        ports: []
        template: {spec: {containers: [{name: game, image: good}]}}
  - at: 12.67s
    try: true
    delete: {ref: gameserver/one}
  - at: 12.67s
    try: true
    apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: three}
      spec:
        eviction: {safe: Always}
        ports: [{containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: stuck}]}}
  - at: 12.78s
    try: true
    pick: {within: 0s}
    delete: {ref: pod/$it}
