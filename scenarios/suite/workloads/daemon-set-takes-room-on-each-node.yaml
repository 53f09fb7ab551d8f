scenario: 1
name: A DaemonSet has a Pod on each node that it tolerates, and that Pod takes room
nodes:
  - {name: node-1, allocatable: {cpu: 2}}
  - {name: node-2, taints: [{key: dedicated, effect: NoSchedule}]}
steps:
  - apply:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: logs}
      spec:
        selector: {matchLabels: {app: logs}}
        template: {metadata: {labels: {app: logs}}, spec: {containers: [{name: main, image: logs, resources: {requests: {cpu: 1}}}]}}
  - expect: {ref: daemonset/logs, has: {status: {desiredNumberScheduled: 1, numberReady: 1}}}
  - apply: ../manifests/worker.yaml
  - expect: {ref: pod/worker, has: {status: {conditions: {$contains: {reason: Unschedulable}}}}}
  - patch: {ref: node/node-2, merge: {spec: {taints: null}}}
  - expect: {ref: daemonset/logs, has: {status: {numberReady: 2}}}
