scenario: 1
name: A taint keeps away the Pods that do not tolerate it
nodes: [{name: games, taints: [{key: dedicated, value: games, effect: NoSchedule}]}]
steps:
  - apply: ../manifests/worker.yaml
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: tolerant}
      spec:
        nodeSelector: {kubernetes.io/hostname: games, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
        tolerations: [{key: dedicated, value: games}]
        containers: [{name: main, image: "worker:1"}]
  - expect: {ref: pod/tolerant, has: {status: {phase: Running}}}
  - expect: {ref: pod/worker, has: {spec: {nodeName: null}, status: {conditions: {$contains: {reason: Unschedulable}}}}}
  - patch: {ref: node/games, merge: {spec: {taints: null}}}
  - expect: {ref: pod/worker, has: {status: {phase: Running}}}
