scenario: 1
name: A count follows objects that come, change and go while it waits
steps:
  - apply: {apiVersion: v1, kind: Service, metadata: {name: a, labels: {tier: web}}, spec: {ports: [{port: 80}]}}
  - expect: {ref: service, selector: tier=web, has: {spec: {ports: [{port: 80}]}}, count: {$lte: 1}, throughout: 1m}
    background: true
  - expect: {ref: service, selector: tier=web, has: {spec: {ports: [{port: 81}]}}, count: 2, within: 1m}
    background: true
  - apply: {apiVersion: v1, kind: Service, metadata: {name: a, labels: {tier: web}}, spec: {ports: [{port: 80}]}}
    namespace: other
  - patch: {ref: service/a, merge: {spec: {ports: [{port: 81}]}}}
  - apply: {apiVersion: v1, kind: Service, metadata: {name: b, labels: {tier: web}}, spec: {ports: [{port: 80}]}}
  - patch: {ref: service/b, merge: {metadata: {labels: {tier: db}}}}
  - apply: {apiVersion: v1, kind: Service, metadata: {name: c, labels: {tier: web}}, spec: {ports: [{port: 80}]}}
  - delete: {ref: service/c}
  - apply: {apiVersion: v1, kind: Service, metadata: {name: d, labels: {tier: web}}, spec: {ports: [{port: 80}]}}
  - patch: {ref: service/d, merge: {spec: {ports: [{port: 81}]}}}
