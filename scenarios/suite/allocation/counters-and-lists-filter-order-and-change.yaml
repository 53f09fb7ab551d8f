scenario: 1
name: Counters and lists filter and order the servers, and actions on them are clamped
steps:
  - apply: ../manifests/trio.yaml
  - expect: {ref: gs, has: {status: {state: Ready}}, count: 3}
  - patch: {ref: gs/birch, merge: {status: {counters: {rooms: {count: 2}}}}}
  - patch: {ref: gs/cedar, merge: {status: {lists: {guests: {values: [bo]}}}}}
  - allocate:
      spec:
        priorities: [{type: Counter, key: rooms}]
        counters: {rooms: {action: Increment, amount: 5, capacity: 4}}
        lists: {guests: {addValues: [ann, cy, di, ed], deleteValues: [cy, zed]}}
      has:
        status:
          gameServerName: birch
          counters: {rooms: {count: 4, capacity: 4}}
          lists: {guests: {values: [ann, di]}}
  - allocate:
      spec: {selectors: [{counters: {rooms: {minCount: 1}}}, {lists: {guests: {maxAvailable: 1}}}]}
      state: UnAllocated
  - allocate:
      spec:
        selectors: [{lists: {guests: {containsValue: bo, minAvailable: 2}}}]
        counters: {rooms: {action: Decrement, amount: 9}, seats: {capacity: 1}}
      has: {status: {gameServerName: cedar, counters: {rooms: {count: 0}, seats: null}}}
  - expect: {ref: event, has: {reason: CounterActionError}, count: 1}
