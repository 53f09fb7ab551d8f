scenario: 1
name: While new servers take minutes to start, the Ready ones stay at their floor
# https://github.com/agones-dev/agones/issues/1625
games: [{image: "arena:2", readyAfter: 2m}]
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
  - expect: {ref: gs, has: {status: {state: Ready}}, count: {$gte: 8}, throughout: 5m}
  - expect: {ref: gs, selector: "build=2", has: {status: {state: Ready}}, count: 10}
  - expect: {ref: gss, count: 1}
