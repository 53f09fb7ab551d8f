scenario: 1
name: A Wasm policy is refused by name, and one that is stored scales nothing and says why
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena}
      spec:
        fleetName: arena
        policy: {type: Wasm, wasm: {from: {url: {url: "https://scaler.example"}}}}
    rejected: 'spec.policy.type: the policy "Wasm" is not supported'
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena, uid: u1}
      spec:
        fleetName: arena
        policy: {type: Wasm, wasm: {from: {url: {url: "https://scaler.example"}}}}
      status: {ableToScale: true, desiredReplicas: 3}
  - expect:
      ref: fas/arena
      has: {spec: {policy: {wasm: {from: {$exists: true}}}}, status: {ableToScale: false}}
  - fault: {crash: controller}
  - expect: {ref: event, has: {reason: UnsupportedPolicy, type: Warning}, count: 1, throughout: 2m}
  - expect: {ref: fleet/arena, has: {status: {replicas: 10}}}
  - patch: {ref: fas/arena, merge: {metadata: {labels: {edited: "yes"}}}}
