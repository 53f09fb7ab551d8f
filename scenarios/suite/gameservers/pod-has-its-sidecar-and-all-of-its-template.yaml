scenario: 1
name: The Pod has a sidecar, probes and a hidden token, and all that the template says
controller: [--sidecar-image=sidecar:2]
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec:
        ports: [{name: default, containerPort: 7654}]
        sdkServer: {grpcPort: 7357, httpPort: 7358}
        eviction: {safe: OnUpgrade}
        template:
          spec:
            containers: [{name: game, image: "duel:1", workingDir: /game}]
            dnsConfig: {searches: [games.example]}
  - expect:
      ref: pod/duel
      has:
        metadata:
          labels: {agones.dev/role: gameserver, agones.dev/gameserver: duel, agones.dev/safe-to-evict: "true"}
          annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}
          ownerReferences: [{kind: GameServer, name: duel, controller: true}]
        spec:
          restartPolicy: Never
          serviceAccountName: agones-sdk
          initContainers:
            - name: agones-gameserver-sidecar
              image: sidecar:2
              restartPolicy: Always
              args: [--grpc-port=7357, --http-port=7358]
              resources: {requests: {cpu: 30m}}
              securityContext:
                {allowPrivilegeEscalation: false, runAsNonRoot: true, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}
              volumeMounts: [{name: scrim-journal, mountPath: /var/run/scrim}]
              livenessProbe: {httpGet: {path: /healthz, port: 8080}}
          containers:
            - ports: [{containerPort: 7654, hostPort: 7000, protocol: UDP}]
              env: [{name: AGONES_SDK_GRPC_PORT, value: "7357"}, {name: AGONES_SDK_HTTP_PORT, value: "7358"}]
              livenessProbe: {httpGet: {path: /gshealthz, port: 8080}, initialDelaySeconds: 5}
              volumeMounts: [{name: empty, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - fault: {crash: sidecar/duel}
  - expect:
      ref: pod/duel
      has:
        spec: {dnsConfig: {searches: [games.example]}, containers: [{workingDir: /game}]}
        status: {initContainerStatuses: [{restartCount: 1, ready: true}]}
