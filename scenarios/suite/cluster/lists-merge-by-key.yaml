scenario: 1
name: An apply and a strategic patch merge containers by name, and a JSON patch changes one place
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ranks}
      spec:
        <<: &idle {replicas: 0, selector: {matchLabels: {app: ranks}}}
        template:
          metadata: {labels: {app: ranks}}
          spec: {containers: [{name: main, image: "ranks:1", env: [{name: OLD, value: x}], resources: {limits: {cpu: 250m}}}]}
  - patch: {ref: deployment/ranks, strategic: {spec: {template: {spec: {containers: [{name: main, env: [{name: INJECTED, value: z}]}]}}}}}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ranks}
      spec:
        <<: *idle
        template:
          metadata: {labels: {app: ranks}}
          spec: {containers: [{name: main, image: "ranks:2", env: [], resources: {limits: {cpu: 250m}}}]}
  - patch: {ref: deployment/ranks, json: [{op: replace, path: /spec/template/spec/containers/0/image, value: "ranks:3"}]}
  - expect:
      ref: deployment/ranks
      has: {spec: {template: {spec: {containers: [{image: "ranks:3", env: [{name: INJECTED}], resources: {limits: {cpu: 250m}}}]}}}}
  - apply: ../manifests/duel-fleet.yaml
  - patch: {ref: fleet/duel, strategic: {spec: {replicas: 1}}, rejected: merge}
