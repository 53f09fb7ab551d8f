scenario: 1
name: Replicas whose caches never hear of each other grant each server once, without Contention
# https://github.com/agones-dev/agones/issues/1856
steps:
  - apply: ../manifests/trio.yaml
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 3}
  - advance: 1s
  - fault: {stall-watches: gameservers}
  - allocate: {spec: {}, times: 3}
  - expect: {ref: gs, has: {status: {state: Allocated}}, count: 3}
