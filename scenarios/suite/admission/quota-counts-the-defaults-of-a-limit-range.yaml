scenario: 1
name: A quota on CPU needs requests, which a LimitRange can give
steps:
  - apply: {apiVersion: v1, kind: ResourceQuota, metadata: {name: share}, spec: {hard: {requests.cpu: 1}}}
  - apply: ../manifests/lobby.yaml
  - expect: {ref: deployment/lobby, has: {status: {replicas: 0, conditions: {$contains: {reason: FailedCreate}}}}}
  - apply:
      apiVersion: v1
      kind: LimitRange
      metadata: {name: defaults}
      spec: {limits: [{type: Container, defaultRequest: {cpu: 600m}, max: {cpu: 1}}]}
  - expect: {ref: pod, has: {spec: {containers: [{resources: {requests: {cpu: 600m}}}]}}, count: 1, within: 35s}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: extra}, spec: {containers: [{name: main, image: web}]}}
    rejected: "exceeded quota: share"
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: large}, spec: {containers: [{name: main, image: web, resources: {limits: {cpu: 2}}}]}}
    rejected: maximum cpu usage per Container is 1
