scenario: 1
name: A StatefulSet starts its Pods in order, and shrinks from the top
games: [{image: "store:1", readyAfter: 3s}]
steps:
  - apply:
      - {apiVersion: v1, kind: Service, metadata: {name: store}, spec: {selector: {app: store}, ports: [{port: 80}]}}
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: store}
        spec:
          replicas: 2
          serviceName: store
          selector: {matchLabels: {app: store}}
          template: {metadata: {labels: {app: store}}, spec: {containers: [{name: main, image: "store:1"}]}}
  - expect: {ref: pod/store-1, absent: true, throughout: 1s}
  - expect: {ref: statefulset/store, has: {status: {readyReplicas: 2}}}
  - request: {host: store, reachesPods: {selector: app=store, port: 80}}
  - patch: {ref: statefulset/store, merge: {spec: {replicas: 1}}}
  - expect: {ref: pod/store-1, absent: true}
  - expect: {ref: pod/store-0, has: {status: {phase: Running}}}
