scenario: 1
name: While the new build never gets Ready, the old set shrinks and grows with the Fleet
games: [{image: "arena:2", readyAfter: never}]
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - patch:
      ref: fleet/arena
      merge: {spec: {template: {spec: {template: {spec: {containers: [{name: game, image: "arena:2"}]}}}}}}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 2}}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 1}}}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 12}}}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 9, replicas: 15}}, within: 40s}
