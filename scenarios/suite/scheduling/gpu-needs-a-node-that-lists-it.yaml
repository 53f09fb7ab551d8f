scenario: 1
name: A node has no limit on what it does not list, but for an extended resource
nodes: [{name: plain}, {name: with-gpu, allocatable: {example.com/gpu: 1}}]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: render}
      spec:
        replicas: 2
        selector: {matchLabels: {app: render}}
        template:
          metadata: {labels: {app: render}}
          spec: {containers: [{name: main, image: render, resources: {limits: {cpu: 64, example.com/gpu: 1}}}]}
  - expect: {ref: pod, has: {spec: {nodeName: with-gpu}}, count: 1}
  - expect: {ref: pod, has: {status: {conditions: {$contains: {reason: Unschedulable}}}}, count: 1}
