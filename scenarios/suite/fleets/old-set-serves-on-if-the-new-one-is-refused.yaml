scenario: 1
name: If the new set is refused, the Fleet says so, and the old set still replaces its servers
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - apply:
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: small}
      spec: {hard: {count/gameserversets.agones.dev: "1"}}
  - advance: 1s
  - patch:
      ref: fleet/arena
      merge: {spec: {template: {spec: {template: {spec: {containers: [{name: game, image: "arena:2"}]}}}}}}
  - load: {spec: {}, rate: 1, for: 5s, match: 1s, maxRefused: 0}
  - advance: 3s
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10, conditions: [{reason: FailedCreate}]}}}
