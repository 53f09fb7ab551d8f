scenario: 1
name: Recreate replaces every idle server at once, and marks the matches that are left
games: [{image: "arena:2", readyAfter: 30s}]
steps:
  - apply: ../manifests/arena.yaml
  - patch:
      ref: fleet/arena
      merge: {spec: {strategy: {type: Recreate}, allocationOverflow: {labels: {outdated: "yes"}}}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - allocate: {spec: {}, times: 2}
  - patch:
      ref: fleet/arena
      merge:
        spec:
          template:
            metadata: {labels: {build: "2"}}
            spec: {template: {spec: {containers: [{name: game, image: "arena:2"}]}}}
  - expect: {ref: fleet/arena, has: {status: {replicas: 10, readyReplicas: 0, allocatedReplicas: 2}}}
  - expect: {ref: gs, selector: "outdated=yes", has: {status: {state: Allocated}}, count: 2}
  - expect: {ref: gs, selector: "build=2", has: {status: {state: Ready}}, count: 8, within: 40s}
