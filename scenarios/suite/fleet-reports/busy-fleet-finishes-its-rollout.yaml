scenario: 1
name: A rollout of a Fleet that is 70% Allocated drains the old set without a match ending
# https://github.com/agones-dev/agones/issues/2397
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - allocate: {spec: {}, times: 7}
  - patch:
      ref: fleet/arena
      merge:
        spec:
          template:
            metadata: {labels: {build: "2"}}
            spec: {template: {spec: {containers: [{name: game, image: "arena:2"}]}}}
  - expect: {ref: gs, selector: "build=2", has: {status: {state: Ready}}, count: 3, within: 30s}
  - expect: {ref: gs, selector: "build!=2", has: {status: {state: Ready}}, count: 0}
  - expect: {ref: gs, has: {status: {state: Allocated}}, count: 7}
  - expect: {ref: fleet/arena, has: {status: {replicas: 10}}}
