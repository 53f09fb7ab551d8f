scenario: 1
name: The baseline Pod Security Standard refuses a game's host port
steps:
  - apply: {apiVersion: v1, kind: Namespace, metadata: {name: guarded, labels: {pod-security.kubernetes.io/enforce: baseline}}}
  - apply: [../manifests/duel.yaml, ../manifests/worker.yaml]
    namespace: guarded
  - expect: {ref: gs/duel, namespace: guarded, has: {status: {state: Error}}}
  - expect: {ref: pod/worker, namespace: guarded, has: {status: {phase: Running}}}
  - patch: {ref: namespace/guarded, merge: {metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}}}
  - advance: 1s
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: root}, spec: {containers: [{name: main, image: web}]}}
    namespace: guarded
    rejected: runAsNonRoot != true
