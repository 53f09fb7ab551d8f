scenario: 1
name: An edit that drops a server's status, as kubectl replace does, ends no match
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - allocate: {spec: {}, as: match}
  - patch: {ref: gs/$match, merge: {status: null}}
    try: true  # Refusing the edit is as good as mending it.
  - advance: 30s
  - patch: {ref: fleet/duel, merge: {spec: {replicas: 0}}}
  - advance: 1m
  - expect: {ref: gs/$match, has: {status: {state: Allocated}}}
