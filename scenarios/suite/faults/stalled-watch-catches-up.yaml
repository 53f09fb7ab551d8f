scenario: 1
name: A stalled watch delivers everything once it moves again
steps:
  - apply: ../manifests/web.yaml
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - fault: {stall-watches: endpointslices, for: 30s}
  - patch: {ref: endpointslice/web-1, merge: {endpoints: [{addresses: [10.0.0.3]}]}}
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080], throughout: 25s}
  - request: {host: web, reaches: [10.0.0.3:8080]}
