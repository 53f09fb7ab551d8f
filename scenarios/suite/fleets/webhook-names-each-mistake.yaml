scenario: 1
name: Wrong Fleets, sets and autoscalers are refused with their fields
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: wrong}
      spec:
        template:
          spec:
            ports: [{containerPort: 1, hostPort: 2}]
            template: {spec: {containers: [{name: game, image: "arena:1"}]}}
    rejected: "spec.template.spec.ports[0].hostPort: cannot be given"
  - apply: ../manifests/arena.yaml
  - patch:
      ref: fleet/arena
      merge: {spec: {strategy: {rollingUpdate: {maxSurge: 0%}}}}
      rejected: spec.strategy.rollingUpdate.maxSurge
  - patch:
      ref: fleet/arena
      merge: {spec: {template: {metadata: {labels: {a: "b c"}}}}}
      rejected: spec.template.metadata.labels
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena}
      spec:
        fleetName: arena
        policy: {type: Buffer, buffer: {bufferSize: 5, maxReplicas: 3}}
    rejected: "spec.policy.buffer.maxReplicas: is below bufferSize"
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena}
      spec:
        fleetName: arena
        policy: {type: Counter}
    rejected: needs "counter"
