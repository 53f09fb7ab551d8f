scenario: 1
name: A Pod is refused until its service account and its priority class exist
steps:
  - apply: &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: ranks}
      spec: {serviceAccountName: ranks, priorityClassName: online, containers: [{name: main, image: ranks}]}
    rejected: serviceaccount "ranks" not found
  - apply: {apiVersion: v1, kind: ServiceAccount, metadata: {name: ranks}}
  - apply: *pod
    rejected: no PriorityClass with name online
  - apply: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: online}, value: 10}
  - advance: 1s
  - apply: *pod
  - expect: {ref: pod/ranks, has: {spec: {priority: 10}, status: {phase: Running}}}
