scenario: 1
name: A Pod template with a wrong type or a misspelt field is refused, and any quantity is taken
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec: {template: {spec: {containers: [{name: game, image: a, env: [{name: PORT, value: 7777}]}]}}}
    rejected: "env[0].value"
  - apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: duel}
      spec: {template: {spec: {template: {spec: {containers: [{name: game, image: a, resorces: {}}]}}}}}
    rejected: "containers[0].resorces"
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec: {template: {spec: {containers: [{name: game, image: a, resources: {requests: {cpu: 0.5, memory: 1Gi}}}]}}}
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
