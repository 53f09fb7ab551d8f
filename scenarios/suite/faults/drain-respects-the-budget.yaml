scenario: 1
name: A drain moves Pods within their disruption budget
nodes: [{name: node-1}]
steps:
  - apply:
      - ../manifests/lobby.yaml
      - apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: lobby}
        spec: {minAvailable: 1, selector: {matchLabels: {app: lobby}}}
  - request: {host: lobby, reachesPods: {selector: app=lobby, port: 8080}}
  - fault: {drain: node-1}
  # The first Pod has nowhere to go, so the second must stay.
  - request: {host: lobby, reaches: [10.244.0.2:8080], throughout: 30s}
  - apply: {apiVersion: v1, kind: Node, metadata: {name: node-2}}
  - expect: {ref: pod, has: {spec: {nodeName: node-2}, status: {phase: Running}}, count: 2}
  - request: {host: lobby, reaches: [10.244.0.3:8080, 10.244.0.4:8080]}
