scenario: 1
name: A quota on GameServers is named on the Fleet, which fills up once it is lifted
steps:
  - apply:
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: small}
      spec: {hard: {count/gameservers.agones.dev: "4"}}
  - advance: 1s
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 4, conditions: [{reason: FailedCreate}]}}}
  - delete: {ref: quota/small}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10, conditions: null}}, within: 1m}
