scenario: 1
name: A quota that leaves no room for a replacement keeps idle servers on their cordoned node, and is named
nodes: [{name: old}, {name: new, taints: [{key: closed, effect: NoSchedule}]}]
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - apply: {apiVersion: v1, kind: ResourceQuota, metadata: {name: limit}, spec: {hard: {count/gameservers.agones.dev: "10"}}}
  - patch: {ref: node/new, merge: {spec: {taints: null}}}
  - patch: {ref: node/old, merge: {spec: {unschedulable: true}}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10, conditions: [{reason: FailedCreate}]}}, throughout: 1m}
  - delete: {ref: resourcequota/limit}
  - expect: {ref: gs, has: {status: {nodeName: new, state: Ready}}, count: 10, within: 3m}
