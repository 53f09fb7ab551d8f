scenario: 1
name: Unknown fields, wrong types and versions that are not served are refused
steps:
  - apply: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80, targetport: 8080}]}}
    rejected: targetport
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: rules}, data: {players: 8}}
    rejected: string
  - apply: {apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: web}}
    rejected: no matches for kind
  - apply: {apiVersion: apps/v1, kind: Deploymnet, metadata: {name: web}}
    rejected: no matches for kind
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: greedy}
      spec: {containers: [{name: main, image: web, resources: {requests: {cpu: 2}, limits: {cpu: 1}}}]}
    rejected: resources.requests
  - apply: [../manifests/lobby.yaml, ../manifests/duel-fleet.yaml]
  - patch: {ref: deployment/lobby, merge: {spec: {replica: 3}}, rejected: replica}
  - patch: {ref: fleet/duel, merge: {spec: {replica: 3}}, rejected: replica}
  - patch: {ref: deployment/lobby, merge: {spec: {selector: {matchLabels: {version: one}}}}, rejected: immutable}
