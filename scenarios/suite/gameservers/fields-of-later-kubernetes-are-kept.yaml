scenario: 1
name: A template keeps the Pod fields of later versions of Kubernetes
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: Fleet
      metadata: {name: duel}
      spec:
        replicas: 1
        template:
          spec:
            template:
              spec:
                schedulingGroup: {podGroupName: duels}
                containers: [{name: game, image: a}]
                volumes: [{name: scratch, emptyDir: {mode: 448}}]
  - expect:
      ref: gs
      has:
        spec: {template: {spec: {schedulingGroup: {podGroupName: duels}, volumes: [{emptyDir: {mode: 448}}]}}}
        status: {state: Ready}
      count: 1
