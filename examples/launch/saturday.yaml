scenario: 1
name: Saturday's launch
params: {buffer: 40, maxNodes: 30, scaleUp: interval}
nodePools:
  - name: games
    count: 4
    min: 2
    max: ${maxNodes}
    zones: [eu-a, eu-b]
    allocatable: {cpu: 8, memory: 30Gi}
    startAfter: 3m
    pricePerHour: 0.38
games: [{image: "duel:1", pull: 40s, readyAfter: {min: 20s, max: 45s}}]
steps:
  - apply: manifests/
  - patch:
      ref: fas/duel
      merge:
        metadata: {annotations: {scrim.dev/scale-up: "${scaleUp}"}}
        spec: {policy: {buffer: {bufferSize: "${buffer}"}}}
  - at: 10m
    load:
      spec: {selectors: [{matchLabels: {agones.dev/fleet: duel}}]}
      demand: {file: demand.csv}
      match: {min: 8m, max: 20m}
      retry: {every: 5s, for: 1m}
      maxRefused: 0.5%
