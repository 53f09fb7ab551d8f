scenario: 1
name: Nothing is done while Agones's controller holds its Lease
steps:
  - apply:
      apiVersion: coordination.k8s.io/v1
      kind: Lease
      metadata: {name: agones-controller-lock, namespace: agones-system}
      spec: {holderIdentity: agones-controller-1, leaseDurationSeconds: 60}
  - fault: {crash: controller/1}
  - advance: 1s
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: PortAllocation}}, throughout: 55s}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}, within: 30s}
