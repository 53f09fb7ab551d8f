scenario: 1
name: Pods spread over zones, and anti-affinity allows one on a node
nodes:
  - {name: a-1, labels: {topology.kubernetes.io/zone: a}}
  - {name: a-2, labels: {topology.kubernetes.io/zone: a}}
  - {name: a-3, labels: {topology.kubernetes.io/zone: a}}
  - {name: b-1, labels: {topology.kubernetes.io/zone: b}}
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ranks}
      spec:
        replicas: 4
        selector: &ranks {matchLabels: {app: ranks}}
        template:
          metadata: {labels: {app: ranks}}
          spec:
            containers: [{name: main, image: ranks}]
            topologySpreadConstraints:
              - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: *ranks}
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: *ranks}]
  # Zone b takes one, so zone a may take two.
  - expect: {ref: deployment/ranks, has: {status: {replicas: 4, readyReplicas: 3}}}
  - expect: {ref: pod, has: {spec: {nodeName: b-1}}, count: 1}
  - expect: {ref: pod, has: {status: {conditions: {$contains: {reason: Unschedulable}}}}, count: 1}
