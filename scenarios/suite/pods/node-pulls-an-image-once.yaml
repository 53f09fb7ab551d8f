scenario: 1
name: Only a node's first Pod waits for a pull, and a failed pull holds its Pod back
games: [{image: "duel:1", pull: 70s}, {image: "worker:1", pull: fails}]
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 0}}, throughout: 1m}
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}, within: 15s}
  - patch: {ref: fleet/duel, merge: {spec: {replicas: 3}}}
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 3}}, within: 5s}
  - apply: ../manifests/worker.yaml
  - expect: {ref: pod/worker, has: {status: {phase: Pending, containerStatuses: [{state: {waiting: {reason: ImagePullBackOff}}}]}}}
