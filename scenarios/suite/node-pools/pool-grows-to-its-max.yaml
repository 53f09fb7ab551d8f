scenario: 1
name: A pool grows for Pods that fit nowhere, after its start-up and a cold pull, and stops at its max
nodePools: [{name: games, count: 1, max: 3, zones: [a, b], allocatable: {cpu: 4}, startAfter: 1m}]
games: [{image: "large:1", pull: 20s}]
steps:
  - apply: ../manifests/large-fleet.yaml
  - expect: {ref: fleet/large, has: {status: {readyReplicas: 2}}, within: 30s}
  - patch: {ref: fleet/large, merge: {spec: {replicas: 4}}}
  - expect: {ref: fleet/large, has: {status: {readyReplicas: 2}}, throughout: 78s}
  - expect: {ref: fleet/large, has: {status: {readyReplicas: 4}}, within: 20s}
  - expect: {ref: node, count: 2}
  - expect: {ref: node/games-2, has: {metadata: {labels: {topology.kubernetes.io/zone: b}}}}
  - patch: {ref: fleet/large, merge: {spec: {replicas: 8}}}
  - expect: {ref: fleet/large, has: {status: {readyReplicas: 6}}, within: 2m}
  - expect: {ref: node, count: 3}
