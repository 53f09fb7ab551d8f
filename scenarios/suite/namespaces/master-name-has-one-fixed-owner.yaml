scenario: 1
name: A name in the namespace master beats the alias, and the loser is told
# https://github.com/istio/istio/issues/24458
controller: [--master, --gateway-namespace=default, --gateway-namespace=master]
steps:
  - apply: ../manifests/web.yaml
  - request: {host: web.master.svc, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - {apply: ../manifests/web.yaml, namespace: master}
  - patch: {ref: endpointslice/web-1, namespace: master, merge: {endpoints: [{addresses: [10.0.9.9]}]}}
  - apply: ../manifests/cart.yaml
  - request: {host: web.master.svc, reaches: [10.0.9.9:8080]}
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - request: {host: cart.master.svc, reaches: [10.0.1.1:7070]}
  - expect: {ref: event, has: {reason: DomainConflict, involvedObject: {name: web}}, count: 1}
  - delete: {ref: service/web, namespace: master}
  - request: {host: web.master.svc, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
