scenario: 1
name: A scale-up makes no more servers than are wanted, under stalled watches, lost replies and a crash
# https://github.com/agones-dev/agones/issues/569
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - expect: {ref: gs, count: {$lte: 80}, throughout: 2m}
    background: true
  - fault: {stall-watches: gameservers, for: 45s}
  - fault: {lose-replies: true, for: 20s}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 80}}}
  - advance: 1s
  - fault: {crash: controller/0, for: 1m}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 80}}, within: 2m}
