scenario: 1
name: An old word that a Pod has no free port does not end the match that it hosts by now
# https://github.com/agones-dev/agones/issues/2553
controller: [--feature-gates=SidecarContainers=false]
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: first}
      spec:
        ports: [{name: default, portPolicy: Static, containerPort: 1, hostPort: 9000}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/first, has: {status: {state: Ready}}}
  - fault: {crash: controller, for: 3s}
  - apply:  # Agones leads for a while, so the next server is only watched.
      apiVersion: coordination.k8s.io/v1
      kind: Lease
      metadata: {name: agones-controller-lock}
      spec: {holderIdentity: agones, leaseDurationSeconds: 30}
  - apply:  # Its Pod is guessed, and finds the port taken.
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel, uid: u1, finalizers: [agones.dev/controller]}
      spec:
        container: game
        ports: [{name: default, portPolicy: Static, containerPort: 1, hostPort: 9000}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
      status: {state: Starting}
  - expect: {ref: pod/duel, has: {status: {conditions: [{reason: Unschedulable}]}}}
  - advance: 5s
  - fault: {stall-watches: pods}
  - apply: {apiVersion: v1, kind: Node, metadata: {name: node-2}}
  - expect: {ref: gs/duel, has: {status: {state: RequestReady}}}
  - sdk: {server: duel, call: allocate}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}}
  - expect: {ref: gs/duel, has: {status: {state: Allocated}}, throughout: 3m}
  - expect: {ref: gs/duel, has: {status: {nodeName: node-2}}}
