scenario: 1
name: A server beyond the ports of all nodes gets a port and a Pending Pod, and waits for a node
# https://github.com/agones-dev/agones/pull/415
controller: [--min-port=7000, --max-port=7000]
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: a}
      spec:
        ports: [{name: default, containerPort: 7654}]
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect: {ref: gs/a, has: {status: {state: Ready}}}
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {spec: {ports: [{hostPort: 7000}]}, status: {state: Starting}}, throughout: 5s}
  - expect: {ref: pod/duel, has: {status: {phase: Pending, conditions: [{reason: Unschedulable}]}}}
  - apply: {apiVersion: v1, kind: Node, metadata: {name: node-2}}
  - expect: {ref: gs/duel, has: {status: {state: Ready, nodeName: node-2}}}
