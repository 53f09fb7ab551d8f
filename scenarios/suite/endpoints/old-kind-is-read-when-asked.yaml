scenario: 1
name: With --endpoints-source=endpoints, the old kind counts and slices do not
controller: [--endpoints-source=endpoints]
steps:
  - apply: ../manifests/web.yaml
  - request: {host: web, status: 503}
  - apply:
      apiVersion: v1
      kind: Endpoints
      metadata: {name: web}
      subsets:
        - addresses: [{ip: 10.0.5.1}]
          notReadyAddresses: [{ip: 10.0.5.2}]
          ports: [{name: http, port: 8080}]
        # The same address again keeps the ports of both.
        - addresses: [{ip: 10.0.5.1}]
          ports: [{name: http, port: 8081}]
  - request: {host: web, reaches: [10.0.5.1:8080, 10.0.5.1:8081]}
  - patch: {ref: endpoints/web, merge: {subsets: null}}
  - request: {host: web, status: 503}
