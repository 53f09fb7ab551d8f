# scrim fuzz examples/invariant/two-zones.yaml
scenario: 1
name: Two zones always serve the lobby
nodePools:
  - {name: web, count: 6, zones: [eu-a, eu-b]}
always:
  - name: two-zones-serve-the-lobby
    from: 1m
    xds:
      type: endpoints
      name: service-lobby
      has: {endpoints: [{locality: {zone: eu-a}}, {locality: {zone: eu-b}}]}
steps:
  - apply: lobby.yaml
