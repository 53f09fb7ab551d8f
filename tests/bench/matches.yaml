scenario: 1
name: Two hours of 100 servers, with matches of ten minutes
steps:
  - apply: ../../scenarios/suite/manifests/arena.yaml
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 100}}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 100}}}
  - load: {spec: {}, rate: 0.16, for: 2h, match: 10m, maxRefused: 0}
