scenario: 1
name: status.allocations counts each entry into Allocated once, through restarts and lost replies
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - allocate: {spec: {}, as: first}
  - allocate: {spec: {selectors: [{gameServerState: Allocated}]}}
  - expect: {ref: fleet/arena, has: {status: {allocations: 1}}, throughout: 2s}
  - sdk: {server: $first, call: ready}
  - expect: {ref: gs/$first, has: {status: {state: Ready}}}
  - sdk: {server: $first, call: allocate}
  - expect: {ref: fleet/arena, has: {status: {allocations: 2, allocatedReplicas: 1}}}

  # The next leader has counted the matches that began and ended while nobody led.
  - fault: {crash: controller/0, for: 1m}
  - load: {spec: {}, rate: 1, for: 3s, match: 1s, maxRefused: 0}
  - expect: {ref: fleet/arena, has: {status: {allocations: 5, readyReplicas: 9}}, within: 1m}

  # After a restart of all replicas, the matches that still run are counted.
  - fault: {crash: controller, for: 10s}
    at: 90s
  - allocate: {spec: {}, times: 2}
  - expect: {ref: fleet/arena, has: {status: {allocations: 7, allocatedReplicas: 3}}, within: 1m}

  - fault: {lose-replies: true, for: 5s}
  - allocate: {spec: {}}
  - advance: 10s
  - fault: {two-leaders: true}
  - allocate: {spec: {}}
  - fault: {merge-events: true}
  - allocate: {spec: {}}
  - advance: 1m
  - expect: {ref: fleet/arena, has: {status: {allocations: 10, allocatedReplicas: 6}}, throughout: 1m}
