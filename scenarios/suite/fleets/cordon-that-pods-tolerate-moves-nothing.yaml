scenario: 1
name: Servers stay on a cordoned node if their Pods tolerate the cordon, or their Fleet says so
nodes: [{name: old}, {name: new, taints: [{key: closed, effect: NoSchedule}]}]
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - patch: {ref: fleet/arena, merge: {metadata: {annotations: {scrim.dev/leave-cordoned-nodes: "no"}}}, rejected: leave-cordoned-nodes}
  - patch: {ref: fleet/arena, merge: {metadata: {annotations: {scrim.dev/leave-cordoned-nodes: "false"}}}}
  - apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: tolerant}
      spec:
        replicas: 2
        template:
          spec:
            template:
              spec:
                tolerations: [{key: node.kubernetes.io/unschedulable, operator: Exists}]
                containers: [{name: game, image: "arena:1"}]
  - expect: {ref: fleet/tolerant, has: {status: {readyReplicas: 2}}}
  - patch: {ref: node/new, merge: {spec: {taints: null}}}
  - patch: {ref: node/old, merge: {spec: {unschedulable: true}}}
  - expect: {ref: gs, count: 12, throughout: 1m}
  - expect: {ref: gs, has: {status: {nodeName: old, state: Ready}}, count: 12}
