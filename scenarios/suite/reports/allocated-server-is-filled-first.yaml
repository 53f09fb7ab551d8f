scenario: 1
name: A burst that prefers servers with room fills one before it opens the next
# https://github.com/agones-dev/agones/issues/3992
steps:
  - apply: ../manifests/trio.yaml
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 3}
  - allocate:
      spec:
        selectors:
          - {gameServerState: Allocated, counters: {rooms: {minAvailable: 1}}}
          - {counters: {rooms: {minAvailable: 1}}}
        counters: {rooms: {action: Increment, amount: 1}}
      times: 6
  - expect: {ref: gs, has: {status: {state: Allocated, counters: {rooms: {count: 3}}}}, count: 2}
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 1}
