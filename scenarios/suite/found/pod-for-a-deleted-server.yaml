scenario: 1
name: A server that is deleted while its Pod is being made gets no second one
seed: 505889
controller: [--cloud-product=gke-autopilot]
nodes:
  - name: node-1
    labels: {topology.kubernetes.io/zone: eu-b}
  - name: node-2
    labels: {topology.kubernetes.io/zone: eu-a}
steps:
  - try: true
    apply:
      - apiVersion: agones.dev/v1
        kind: GameServer
        metadata: {name: one, annotations: {scrim.dev/gateway-port: web}}
        spec:
          eviction: {safe: Always}
          ports: [{name: web, containerPort: 80, protocol: TCPUDP}]
          template: {spec: {containers: [{name: game, image: good}]}}
      - apiVersion: agones.dev/v1
        kind: GameServer
        metadata: {name: two}
        spec:
          counters: {rooms: {capacity: 2}}
          ports: [{name: a, portPolicy: Passthrough}, {name: b, containerPort: 1}]
          template: {spec: {containers: [{name: game, image: good}]}}
  - at: 0s
    try: true
    patch: {ref: gameserver/one, merge: {metadata: {finalizers: null}}}
  - at: 20ms
    try: true
    delete: {ref: gameserver/one}
