scenario: 1
name: Servers take the room of placeholder Pods at once, and the pool grows for the placeholders
nodePools: [{name: games, count: 1, max: 2, allocatable: {cpu: 4}, startAfter: 1m}]
steps:
  - apply:
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: placeholder}, value: -1}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: placeholder}
        spec:
          replicas: 2
          selector: {matchLabels: {app: placeholder}}
          template:
            metadata: {labels: {app: placeholder}}
            spec:
              priorityClassName: placeholder
              containers: [{name: pause, image: pause, resources: {requests: {cpu: 1500m}}}]
  - expect: {ref: deployment/placeholder, has: {status: {readyReplicas: 2}}}
  - apply: ../manifests/large-fleet.yaml
  - expect: {ref: fleet/large, has: {status: {readyReplicas: 2}}}
  - expect: {ref: pod, selector: app=placeholder, has: {spec: {nodeName: games-2}}, count: 2, within: 80s}
