scenario: 1
name: A scale-down that has not seen an allocation fails on that server, and the match survives
# https://github.com/agones-dev/agones/pull/367
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - fault: {stall-watches: gameservers, for: 20s}
  - allocate: {spec: {}, times: 3}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 0}}}
  - expect: {ref: gs, has: {status: {state: Allocated}}, count: 3, throughout: 1m}
  - expect: {ref: gs, count: 3}
