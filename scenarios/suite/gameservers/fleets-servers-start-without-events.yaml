scenario: 1
name: The controller posts Events for a Fleet's server only when it ends
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - expect: {ref: event, has: {source: {component: gameserver-controller}}, count: 0, throughout: 5s}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 9}}}
  - expect: {ref: event, has: {source: {component: gameserver-controller}, reason: Shutdown}, count: 1}
