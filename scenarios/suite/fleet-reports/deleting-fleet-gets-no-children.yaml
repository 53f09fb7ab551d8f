scenario: 1
name: An autoscaled Fleet that is deleted in the foreground gets no new servers, even before the news comes
# https://github.com/agones-dev/agones/issues/2524
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: arena}
      spec:
        fleetName: arena
        policy: {type: Buffer, buffer: {bufferSize: 10, maxReplicas: 20}}
  - patch: {ref: fleet/arena, merge: {metadata: {finalizers: [foregroundDeletion]}}}
  - fault: {stall-watches: fleets, for: 1m}
  - fault: {stall-watches: gameserversets, for: 1m}
  - delete: {ref: fleet/arena}
  - expect: {ref: fleet/arena, absent: true}
  - expect: {ref: pod, count: 0}
  - expect: {ref: pod, count: 0, throughout: 2m}
  - expect: {ref: fas/arena, has: {status: {ableToScale: false}}}
