scenario: 1
name: A build that crashes is backed off and named, while the old one serves on; a rollback ends it
games: [{image: "arena:2", readyAfter: never, exitAfter: 2s, exitCode: 1}]
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - patch:
      ref: fleet/arena
      merge:
        spec:
          template:
            metadata: {labels: {build: "2"}}
            spec: {template: {spec: {containers: [{name: game, image: "arena:2"}]}}}
  - load: {spec: {}, rate: 0.1, for: 10m, match: 20s, maxRefused: 0}
  - expect:
      ref: fleet/arena
      has: {status: {conditions: [{type: ReplicaFailure, reason: BackOff}]}}
  - expect: {ref: event, has: {reason: Unhealthy}, count: {$lte: 70}}
  - patch: {ref: fleet/arena, merge: {spec: {template: {metadata: null}}}}
  - apply: ../manifests/arena.yaml
  - expect: {ref: gss, count: 1, within: 1m}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10, conditions: null}}, within: 30s}
