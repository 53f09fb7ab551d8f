scenario: 1
name: A Fleet makes a new set in place of one that is deleted
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - pick: {state: Ready, as: first}
    delete: {ref: gameserverset/$first.metadata.ownerReferences.0.name}
  - expect: {ref: gameserver/$first, absent: true, within: 2m}
  - expect: {ref: gameserver, has: {status: {state: Ready}}, count: 10, within: 2m}
