scenario: 1
name: Under a quota, each place is tried at most once in 30s, and the Fleet says why
# https://github.com/agones-dev/agones/issues/3384
steps:
  - apply:
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: small}
      spec: {hard: {pods: "7"}}
  - advance: 1s
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 7, conditions: [{reason: FailedCreate}]}}}
  - expect: {ref: event, has: {reason: Error}, count: 3, throughout: 20s}
  - advance: 90s
  - expect: {ref: event, has: {reason: Error}, count: {$gte: 6, $lte: 12}}
