scenario: 1
name: An allocated server outlives its fleet's scale-down
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - allocate: {spec: {selectors: [{matchLabels: {agones.dev/fleet: arena}}]}, as: match}
  - fault: {crash: controller, for: 10s}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 0}}}
  - advance: 5m
  - expect: {ref: gs, count: 1}
  - expect: {ref: gameserver/$match, has: {status: {state: Allocated}}}
  - sdk: {server: $match, call: shutdown}
  - expect: {ref: gameserver/$match, absent: true}
