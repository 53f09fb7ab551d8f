scenario: 1
name: Agones's Lease does not run out by a stalled watch, or while nobody can reach the API
steps:
  - apply:
      apiVersion: coordination.k8s.io/v1
      kind: Lease
      metadata: {name: agones-controller-lock, namespace: agones-system}
      spec: {holderIdentity: agones-controller-1, leaseDurationSeconds: 60}
  - advance: 1s
  - apply: ../manifests/duel.yaml
  - fault: {stall-watches: leases}
  - advance: 30s
  - patch:
      ref: lease/agones-controller-lock
      namespace: agones-system
      merge: {spec: {leaseTransitions: 1}}
  - expect: {ref: gs/duel, has: {status: {state: PortAllocation}}, throughout: 70s}
  - fault: {api-down: true, for: 50s}
  - expect: {ref: gs/duel, has: {status: {state: PortAllocation}}, throughout: 2m}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}, within: 2m}
