scenario: 1
name: Deleting a Deployment or Service takes its Pods and slices along
steps:
  - apply: ../manifests/lobby.yaml
  - expect: {ref: pod, count: 2}
  - expect: {ref: endpointslice, selector: kubernetes.io/service-name=lobby, count: {$gte: 1}}
  - delete: {ref: deployment.apps/lobby}
  - expect: {ref: pod, count: 0}
  - delete: {ref: svc/lobby}
  - expect: {ref: endpointslice, selector: kubernetes.io/service-name=lobby, count: 0}
  - expect: {ref: endpoints/lobby, absent: true}
