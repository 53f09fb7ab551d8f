scenario: 1
name: Of the pools that can take the Pods, beside their DaemonSets, the one that wastes least grows
nodePools:
  - {name: huge, count: 0, max: 5, allocatable: {cpu: 64}}
  - {name: tainted, count: 0, max: 5, allocatable: {cpu: 3}, taints: [{key: dedicated, effect: NoSchedule}]}
  - {name: small, count: 0, max: 5, allocatable: {cpu: 4}, startAfter: 20s}
steps:
  - apply:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: logs}
      spec:
        selector: {matchLabels: {app: logs}}
        template:
          metadata: {labels: {app: logs}}
          spec:
            tolerations: [{operator: Exists}]  # So its Pod is on a node that is still starting.
            containers: [{name: main, image: logs, resources: {limits: {cpu: 1}}}]
  - apply: ../manifests/large-fleet.yaml
  - expect: {ref: node, selector: scrim.dev/node-pool=small, count: 2, within: 11s}
  - expect: {ref: fleet/large, has: {status: {readyReplicas: 2}}, within: 30s}
  - expect: {ref: node, count: 2}
