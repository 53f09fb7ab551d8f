scenario: 1
name: An autoscaled Fleet changes its build under load, and refuses nobody
steps:
  - apply: ../manifests/arena.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena}
      spec:
        fleetName: arena
        policy: {type: Buffer, buffer: {bufferSize: 12, maxReplicas: 100}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 12}}}
  - load: {spec: {}, rate: 0.2, for: 4m, match: 1m, maxRefused: 0}
    background: true
  - advance: 1m
  - patch:
      ref: fleet/arena
      merge:
        spec:
          template:
            metadata: {labels: {build: "2"}}
            spec: {template: {spec: {containers: [{name: game, image: "arena:2"}]}}}
  - expect: {ref: gss, count: 1, within: 3m}
  - expect: {ref: gs, selector: "build!=2", count: 0}
