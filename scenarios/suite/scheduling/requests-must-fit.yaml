scenario: 1
name: A Fleet gets as many servers as fit, and the rest when room comes
nodes: [{name: small, allocatable: {cpu: 2, memory: 8Gi}}]
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: duel}
      spec:
        replicas: 3
        template: {spec: {template: {spec: {containers: [{name: game, image: "duel:1", resources: {limits: {cpu: 1}}}]}}}}
  # A lone limit is the request, and the sidecar's 30m leave no room for a second server.
  - expect: {ref: fleet/duel, has: {status: {replicas: 3, readyReplicas: 1}}}
  - expect:
      ref: pod
      has: {status: {conditions: {$contains: {reason: Unschedulable, message: "0/1 nodes are available: 1 Insufficient cpu."}}}}
      count: 2
  - expect: {ref: event, has: {reason: FailedScheduling}, count: {$gte: 2}}
  - expect: {ref: pod, has: {spec: {containers: [{resources: {requests: {cpu: "1"}}}]}}, count: 3}
  - apply: {apiVersion: v1, kind: Node, metadata: {name: large}, status: {allocatable: {cpu: 4, memory: 8Gi}}}
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 3}}}
