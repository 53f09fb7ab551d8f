scenario: 1
name: A Pod in its preStop sleep is serving and terminating, and gets no new requests
steps:
  - apply:
      - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: web, labels: {app: web}}
        spec: {containers: [{name: main, image: web, lifecycle: {preStop: {exec: {command: [sleep, "6"]}}}}]}
  - request: {host: web, reachesPods: {selector: app=web, port: 80}}
  - delete: {ref: pod/web}
  - expect:
      ref: endpointslice
      has: {endpoints: [{conditions: {ready: false, serving: true, terminating: true}}]}
      count: 1
      throughout: 3s
  - request: {host: web, status: 503}
  - expect: {ref: pod/web, absent: true}
