scenario: 1
name: Callers are trimmed, match exactly, and are no patterns
steps:
  - apply: ../manifests/web.yaml
  - patch:
      ref: service/web
      merge: {metadata: {annotations: {kuscia.secretflow/access-domain: "alice, b.b ,c|d,(,"}}}
  - request: {host: web, caller: alice, reaches: &web [10.0.0.1:8080, 10.0.0.2:8080]}
  - request: {host: web, caller: b.b, reaches: *web}
  - request: {host: web, caller: c|d, reaches: *web}
  - request: {host: web, caller: "(", reaches: *web}
  - request: {host: web, caller: Alice, status: 404}
  - request: {host: web, caller: alice2, status: 404}
  - request: {host: web, caller: bob, status: 404}
  - request: {host: web, caller: c, status: 404}
  - request: {host: web, headers: {Kuscia-Source: ""}, status: 404}
  # A list that names nobody lets nobody in; only an empty one lets everyone.
  - patch: {ref: service/web, merge: {metadata: {annotations: {kuscia.secretflow/access-domain: ","}}}}
  - request: {host: web, caller: alice, status: 404}
  - patch: {ref: service/web, merge: {metadata: {annotations: {kuscia.secretflow/access-domain: ""}}}}
  - request: {host: web, reaches: *web}
