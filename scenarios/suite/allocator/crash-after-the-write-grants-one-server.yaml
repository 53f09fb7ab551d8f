scenario: 1
name: A replica dies between its write and its reply, and the retry gets that server from the other
steps:
  - apply: ../manifests/trio.yaml
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 3}
  - fault: {crash: allocator, afterWrites: 2, for: 1m}
  - allocate: {via: grpc, spec: {}, key: ticket}
  - expect: {ref: gs, has: {status: {state: Allocated}}, count: 1, throughout: 5s}
