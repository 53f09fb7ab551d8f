# What the Pods of studio.yaml are admitted against.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: baseline, labels: {pod-security.kubernetes.io/enforce: baseline}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: restricted, labels: {pod-security.kubernetes.io/enforce: restricted}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: limited}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: rationed}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: tools, namespace: default}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
  - apiVersion: v1
    kind: LimitRange
    metadata: {name: sizes, namespace: limited}
    spec:
      limits:
        - {type: Container, default: {cpu: 500m}, min: {memory: 32Mi}, max: {cpu: "2", memory: 1Gi}, maxLimitRequestRatio: {cpu: "5"}}
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: share, namespace: rationed}
    spec: {hard: {requests.cpu: "1", limits.memory: 1Gi}}
