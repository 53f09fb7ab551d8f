scenario: 1
name: An Allocated server whose Pod is deleted is replaced by its Fleet
# https://github.com/agones-dev/agones/issues/678
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - allocate: {spec: {}, as: match}
  - delete: {ref: pod/$match}
  - expect: {ref: gs/$match, absent: true}
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10, allocatedReplicas: 0}}}
