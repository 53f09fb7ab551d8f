scenario: 1
name: A Pod of a higher priority takes the room of a match, unless its class never preempts
nodes: [{name: node-1, allocatable: {cpu: 2}}]
steps:
  - apply:
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: polite}, value: 500, preemptionPolicy: Never}
      - apiVersion: agones.dev/v1
        kind: GameServer
        metadata: {name: duel}
        spec: {template: {spec: {containers: [{name: game, image: "duel:1", resources: {requests: {cpu: 1}}}]}}}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - sdk: {server: duel, call: allocate}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: polite}
      spec: {priorityClassName: polite, containers: &large [{name: main, image: report, resources: {requests: {cpu: 2}}}]}
  - expect: {ref: pod/polite, has: {status: {conditions: {$contains: {reason: Unschedulable}}}}}
  - expect: {ref: pod/duel, has: {metadata: {deletionTimestamp: null}}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: urgent}, spec: {priorityClassName: urgent, containers: *large}}
  - expect: {ref: pod/urgent, has: {status: {phase: Running}}}
  - expect: {ref: gs/duel, has: {status: {state: Unhealthy}}}
