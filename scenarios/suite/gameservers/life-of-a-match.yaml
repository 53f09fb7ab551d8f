scenario: 1
name: A server gets a Pod and a port, hosts a match, and leaves nothing behind
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/region: eu, topology.kubernetes.io/zone: eu-a}}
steps:
  - apply: ../manifests/duel.yaml
  - expect:
      ref: gs/duel
      has:
        metadata:
          finalizers: [agones.dev/controller]
          labels: {topology.kubernetes.io/region: eu, topology.kubernetes.io/zone: eu-a}
        spec: {container: game, scheduling: Packed, health: {periodSeconds: 5}, eviction: {safe: Never}}
        status:
          state: Ready
          nodeName: node-1
          address: 192.168.0.1
          addresses: [{type: InternalIP}, {type: PodIP, address: 10.244.0.1}, {type: PodIP}]
          ports: [{name: default, port: 7000}]
  - sdk: {server: duel, call: allocate}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}}
  - sdk: {server: duel, call: update-counter, args: {name: rooms, countDiff: 2}, has: {count: "3"}}
  - sdk: {server: duel, call: update-counter, args: {name: rooms, countDiff: 1}, rejected: out of range}
  - sdk: {server: duel, call: add-list-value, args: {name: guests, value: bo}}
  - sdk: {server: duel, call: set-label, args: {key: map, value: dust}}
  - expect:
      ref: gs/duel
      has:
        metadata: {labels: {agones.dev/sdk-map: dust}}
        status: {counters: {rooms: {count: 3}}, lists: {guests: {capacity: 1000, values: [ann, bo]}}}
  - sdk: {server: duel, call: watch-game-server, has: {result: {status: {state: Allocated}}}}
  - sdk: {server: duel, call: ready}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - expect: {ref: event, has: {reason: Ready, type: Normal}, count: 2}
  - sdk: {server: duel, call: shutdown}
  - expect: {ref: gs/duel, absent: true}
  - expect: {ref: pod, count: 0}
