scenario: 1
name: A Pod whose containers crash gets no requests until they restart
steps:
  - apply: ../manifests/lobby.yaml
  - expect: {ref: deployment/lobby, has: {status: {readyReplicas: 2}}}
  - fault: {crash: pod/lobby-1, for: 20s}
  - request: {host: lobby, reaches: ["10.244.0.2:8080"], throughout: 15s}
  - request: {host: lobby, reaches: ["10.244.0.1:8080", "10.244.0.2:8080"]}
  - expect: {ref: pod/lobby-1, has: {status: {containerStatuses: [{restartCount: 1}]}}}
