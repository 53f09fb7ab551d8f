scenario: 1
name: A Fleet that Agones made keeps its set and servers, though Go has respelt the set's template
steps:
  - apply:
      - apiVersion: agones.dev/v1
        kind: Fleet
        metadata: {name: arena, uid: f1}
        spec:
          replicas: 1
          template:
            spec:
              health: {disabled: false}
              ports: [{containerPort: 7654}]
              template:
                spec:
                  containers:
                    - name: game
                      image: "arena:1"
                      env: [{name: MODE, value: ""}]
                      resources: {limits: {cpu: 0.2, memory: 1024Mi}}
        status: {replicas: 1, readyReplicas: 1, counters: {}, lists: {}}
      - apiVersion: agones.dev/v1
        kind: GameServerSet
        metadata:
          name: arena-x7k2p
          uid: s1
          labels: {agones.dev/fleet: arena}
          ownerReferences: [{apiVersion: agones.dev/v1, kind: Fleet, name: arena, uid: f1, controller: true}]
        spec:
          replicas: 1
          scheduling: Packed
          template:
            metadata: {creationTimestamp: null}
            spec:
              health: {}
              sdkServer: {}
              ports: [{containerPort: 7654}]
              template:
                metadata: {creationTimestamp: null}
                spec:
                  containers:
                    - name: game
                      image: "arena:1"
                      env: [{name: MODE}]
                      resources: {limits: {cpu: 200m, memory: 1Gi}}
        status: {replicas: 1, readyReplicas: 1}
      - apiVersion: agones.dev/v1
        kind: GameServer
        metadata:
          name: arena-x7k2p-9qzrt
          uid: g1
          labels: {agones.dev/fleet: arena, agones.dev/gameserverset: arena-x7k2p}
          ownerReferences:
            - {apiVersion: agones.dev/v1, kind: GameServerSet, name: arena-x7k2p, uid: s1, controller: true}
        spec:
          container: game
          ports: [{containerPort: 7654, hostPort: 7000}]
          template: {spec: {containers: [{name: game, image: "arena:1"}]}}
        status: {state: Ready, nodeName: old-node, address: 203.0.113.9, ports: [{port: 7000}]}
  - expect: {ref: event, count: 0, throughout: 2m}
  - expect: {ref: gss, count: 1}
  - expect: {ref: gs, has: {metadata: {uid: g1}, status: {state: Ready}}, count: 1}
  - patch: {ref: fleet/arena, merge: {spec: {replicas: 2}}}
  - expect: {ref: gs, selector: "agones.dev/gameserverset=arena-x7k2p", has: {status: {state: Ready}}, count: 2}
