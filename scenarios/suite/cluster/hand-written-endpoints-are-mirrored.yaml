scenario: 1
name: Hand-written Endpoints of a Service without a selector are mirrored
steps:
  - apply:
      - {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {ports: [{port: 80}]}}
      - apiVersion: v1
        kind: Endpoints
        metadata: {name: db}
        subsets: [{addresses: [{ip: 10.0.7.1}], ports: [{port: 8080}]}]
  - request: {host: db, reaches: [10.0.7.1:8080]}
  - delete: {ref: endpoints/db}
  - request: {host: db, status: 503}
