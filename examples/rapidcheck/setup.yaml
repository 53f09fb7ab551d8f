scenario: 1
controller: [--whitelist-file=manifests/whitelist.yaml]
steps:
  - apply: manifests/lobby.yaml
