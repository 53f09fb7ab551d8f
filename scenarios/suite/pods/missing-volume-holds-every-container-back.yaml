scenario: 1
name: No container starts until the ConfigMap of a volume exists
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: main, image: web}], volumes: [{name: maps, configMap: {name: maps}}]}
  - expect: {ref: event, has: {reason: FailedMount}, count: 1}
  - expect: {ref: pod/web, has: {status: {phase: Pending, podIP: null}}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: maps}}
  - expect: {ref: pod/web, has: {status: {phase: Running}}}
