scenario: 1
name: Beside a plain sidecar a game may crash before Ready, but not after
controller: [--feature-gates=SidecarContainers=false]
games: [{image: "duel:1", readyAfter: 8s}]
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Scheduled}}}
  - fault: {crash: game/duel}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}, within: 20s}
  - expect: {ref: pod/duel, has: {spec: {initContainers: null, containers: [{name: agones-gameserver-sidecar}, {}]}}}
  - sdk: {server: duel, call: allocate}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}}
  - fault: {crash: controller, for: 30s}
  - fault: {crash: game/duel}
  - expect: {ref: gs/duel, has: {status: {state: Unhealthy}}, within: 40s}
