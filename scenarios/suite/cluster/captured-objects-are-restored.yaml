scenario: 1
name: Objects from a cluster are restored as they are, with owners that were never seen
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata:
          name: lobby-5d8f-x1
          uid: pod-1
          creationTimestamp: "2026-03-01T10:00:00Z"
          labels: {app: lobby}
          ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: lobby-5d8f, uid: unseen}]
        spec: {nodeName: node-1, containers: [{name: server, image: "lobby:1"}]}
        status: {phase: Running, podIP: 10.9.0.1, conditions: [{type: Ready, status: "True"}]}
      - apiVersion: v1
        kind: Pod
        metadata:
          name: leaving
          uid: pod-2
          labels: {app: lobby}
          deletionTimestamp: "2026-03-01T11:00:00Z"
          deletionGracePeriodSeconds: 30
        spec: {nodeName: node-1, containers: [{name: server, image: "lobby:1"}]}
        status: {phase: Running, podIP: 10.9.0.2, conditions: [{type: Ready, status: "True"}]}
      - apiVersion: v1
        kind: Service
        metadata: {name: lobby, uid: service-1}
        spec: {selector: {app: lobby}, ports: [{port: 80, targetPort: 8080}]}
  - expect: {ref: pod/leaving, has: {metadata: {uid: pod-2}}}
  - request: {host: lobby, reaches: [10.9.0.1:8080], throughout: 10s}
  - expect: {ref: pod/leaving, absent: true}
  - expect: {ref: pod/lobby-5d8f-x1, has: {metadata: {creationTimestamp: "2026-03-01T10:00:00Z"}}}
