scenario: 1
name: A NoExecute taint evicts each Pod when its toleration runs out
steps:
  - apply: ../manifests/worker.yaml
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: patient}
      spec:
        tolerations: [{key: retiring, operator: Exists, effect: NoExecute, tolerationSeconds: 90}]
        containers: [{name: main, image: "worker:1"}]
  - expect: {ref: pod, has: {status: {phase: Running}}, count: 2}
  - patch: {ref: node/node-1, merge: {spec: {taints: [{key: retiring, effect: NoExecute}]}}}
  - expect: {ref: pod/worker, absent: true}
  - expect: {ref: pod/patient, has: {metadata: {deletionTimestamp: null}}, throughout: 1m}
  - expect: {ref: pod/patient, absent: true, within: 35s}
