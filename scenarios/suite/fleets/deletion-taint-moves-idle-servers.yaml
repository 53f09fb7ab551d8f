scenario: 1
name: Cluster Autoscaler's taint for deletion moves idle servers, even under Recreate, and the one for a candidate does not
nodes: [{name: old}, {name: new, taints: [{key: closed, effect: NoSchedule}]}]
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - patch: {ref: fleet/arena, merge: {spec: {strategy: {type: Recreate, rollingUpdate: null}}}}
  - patch: {ref: node/new, merge: {spec: {taints: null}}}
  - patch: {ref: node/old, merge: {spec: {taints: [{key: DeletionCandidateOfClusterAutoscaler, effect: PreferNoSchedule}]}}}
  - expect: {ref: gs, count: 10, throughout: 30s}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: {$gte: 10}}}, throughout: 40s}
    background: true
  - patch: {ref: node/old, merge: {spec: {taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]}}}
  - expect: {ref: gs, has: {status: {nodeName: new, state: Ready}}, count: 10, within: 30s}
