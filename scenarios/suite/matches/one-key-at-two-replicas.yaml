scenario: 1
name: A key that reaches both replicas at once gets one server, and acts once
steps:
  - apply: ../manifests/arena.yaml
  - expect: {ref: fleet/arena, has: {status: {readyReplicas: 10}}}
  - allocate: {spec: {counters: {rooms: {action: Increment, amount: 1}}}, key: a, times: 6}
  - fault: {lose-replies: true, for: 300ms}
  - allocate: {spec: {scheduling: Distributed, counters: {rooms: {action: Increment, amount: 1}}}, key: b, times: 6}
  - fault: {crash: apiserver, afterWrites: 1}
  - allocate: {spec: {counters: {rooms: {action: Increment, amount: 1}}}, key: c, times: 6}
  - load: {spec: {}, rate: 20, for: 150ms, background: true}
  - allocate: {spec: {counters: {rooms: {action: Increment, amount: 1}}}, key: d, times: 6}
  - expect: {ref: fleet/arena, has: {status: {allocatedReplicas: 7, counters: {rooms: {count: 4}}}}}
