# The kinds and fields that a studio usually writes. validation_test.py mutates them.
apiVersion: apps/v1
kind: Deployment
metadata: {name: lobby, labels: {app: lobby, tier: front}, annotations: {example.com/owner: online}}
spec:
  replicas: 3
  minReadySeconds: 5
  revisionHistoryLimit: 3
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 50%, maxUnavailable: 0}}
  selector: {matchLabels: {app: lobby}}
  template:
    metadata: {labels: {app: lobby}, annotations: {example.com/scrape: "true"}}
    spec:
      serviceAccountName: tools
      priorityClassName: urgent
      terminationGracePeriodSeconds: 40
      nodeSelector: {kubernetes.io/os: linux}
      imagePullSecrets: [{name: pull}]
      securityContext: {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000, seccompProfile: {type: RuntimeDefault}}
      tolerations:
        - {key: dedicated, operator: Equal, value: online, effect: NoSchedule}
        - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 30}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [online]}]}]
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 10, preference: {matchExpressions: [{key: spot, operator: DoesNotExist}]}}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: lobby}}}}
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: lobby}}}
      initContainers:
        - {name: migrate, image: "lobby:1", args: [migrate]}
      containers:
        - name: lobby
          image: "lobby:1"
          imagePullPolicy: IfNotPresent
          command: [lobby]
          ports: [{name: http, containerPort: 8080, protocol: TCP}, {name: metrics, containerPort: 9090}]
          env:
            - {name: MODE, value: ranked}
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
            - {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: api}}}
          envFrom: [{configMapRef: {name: settings}}]
          resources: {requests: {cpu: 250m, memory: 128Mi}, limits: {cpu: "1", memory: 256Mi}}
          readinessProbe: {httpGet: {path: /ready, port: http, httpHeaders: [{name: X-Probe, value: ready}]}, periodSeconds: 5}
          livenessProbe: {tcpSocket: {port: 8080}, initialDelaySeconds: 10, failureThreshold: 3}
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: maps, mountPath: /maps, readOnly: true}, {name: scratch, mountPath: /tmp}, {name: tls, mountPath: /tls}]
      volumes:
        - {name: maps, configMap: {name: maps, items: [{key: dust, path: dust.json}]}}
        - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
        - {name: tls, secret: {secretName: lobby-tls, defaultMode: 256}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: ranks}
spec:
  serviceName: ranks
  replicas: 3
  podManagementPolicy: Parallel
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  selector: {matchExpressions: [{key: app, operator: In, values: [ranks]}]}
  template:
    metadata: {labels: {app: ranks}}
    spec:
      containers:
        - {name: ranks, image: "ranks:1", startupProbe: {grpc: {port: 6379}}, volumeMounts: [{name: data, mountPath: /data, subPath: ranks}]}
  volumeClaimTemplates:
    - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  selector: {matchLabels: {app: logs}}
  updateStrategy: {rollingUpdate: {maxUnavailable: 2}}
  template:
    metadata: {labels: {app: logs}}
    spec:
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      tolerations: [{operator: Exists}]
      containers: [{name: logs, image: "logs:1", ports: [{containerPort: 2020, hostPort: 2020}], volumeMounts: [{name: logs, mountPath: /logs}]}]
      volumes: [{name: logs, hostPath: {path: /var/log, type: Directory}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  backoffLimit: 2
  completions: 4
  parallelism: 2
  ttlSecondsAfterFinished: 600
  template: {spec: {restartPolicy: Never, containers: [{name: migrate, image: "migrate:1"}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: seasons}
spec:
  schedule: 0 3 * * 1
  concurrencyPolicy: Forbid
  jobTemplate: {spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: seasons, image: "seasons:1"}]}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: shell}
spec: {serviceAccountName: tools, priorityClassName: urgent, restartPolicy: Never, containers: [{name: shell, image: "shell:1"}]}
---
apiVersion: v1
kind: Pod
metadata: {name: plain, namespace: baseline}
spec:
  hostNetwork: false
  containers:
    - {name: plain, image: "plain:1", ports: [{containerPort: 80, hostPort: 0}], securityContext: {privileged: false, capabilities: {add: [CHOWN]}}}
---
apiVersion: v1
kind: Pod
metadata: {name: careful, namespace: restricted}
spec:
  securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
  containers: [{name: careful, image: "careful:1", securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: sized, namespace: limited}
spec: {containers: [{name: sized, image: "sized:1", resources: {requests: {cpu: 600m, memory: 64Mi}, limits: {cpu: "1", memory: 512Mi}}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: counted, namespace: rationed}
spec: {containers: [{name: counted, image: "counted:1", resources: {requests: {cpu: 600m}, limits: {memory: 512Mi}}}]}
---
apiVersion: v1
kind: Service
metadata: {name: lobby}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector: {app: lobby}
  ports: [{name: http, port: 80, targetPort: http, nodePort: 30080}, {name: metrics, port: 9090, targetPort: 9090, protocol: TCP}]
---
apiVersion: v1
kind: Service
metadata: {name: ranks}
spec: {clusterIP: None, selector: {app: ranks}, ports: [{port: 6379, appProtocol: redis}]}
---
apiVersion: v1
kind: Service
metadata: {name: billing}
spec: {type: ExternalName, externalName: billing.example}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {REGION: eu, maps.json: "[]"}
---
apiVersion: v1
kind: Secret
metadata: {name: keys}
type: Opaque
data: {api: ZXhhbXBsZQ==}
stringData: {other: example}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: replays}
spec: {accessModes: [ReadWriteMany], storageClassName: shared, resources: {requests: {storage: 1Ti}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: lobby}
spec: {minAvailable: 50%, selector: {matchLabels: {app: lobby}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: lobby}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: lobby}
  minReplicas: 3
  maxReplicas: 30
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}]
  behavior: {scaleDown: {stabilizationWindowSeconds: 300, policies: [{type: Pods, value: 2, periodSeconds: 60}]}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: lobby}
spec:
  ingressClassName: public
  tls: [{hosts: [play.example], secretName: lobby-tls}]
  rules: [{host: play.example, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: lobby, port: {number: 80}}}}]}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: ranks}
spec:
  podSelector: {matchLabels: {app: ranks}}
  policyTypes: [Ingress]
  ingress: [{from: [{podSelector: {matchLabels: {app: lobby}}}, {ipBlock: {cidr: 10.0.0.0/8}}], ports: [{port: 6379, protocol: TCP}]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: allocate}
rules: [{apiGroups: [allocation.agones.dev], resources: [gameserverallocations], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: allocate}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: allocate}
subjects: [{kind: ServiceAccount, name: tools, namespace: default}]
---
apiVersion: v1
kind: Namespace
metadata: {name: games, labels: {pod-security.kubernetes.io/warn: baseline}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: games}
spec: {hard: {pods: "500", requests.cpu: "200", limits.memory: 400Gi}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: games}
spec: {limits: [{type: Container, defaultRequest: {cpu: 100m}, default: {cpu: "1"}, max: {cpu: "4"}}]}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: placeholder}
value: -5
preemptionPolicy: Never
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: duel}
spec:
  replicas: 10
  scheduling: Packed
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
  template:
    metadata: {labels: {mode: duel}}
    spec:
      ports: [{name: default, portPolicy: Dynamic, containerPort: 7654, protocol: UDP}]
      health: {initialDelaySeconds: 20, periodSeconds: 5}
      counters: {rooms: {count: 0, capacity: 4}}
      template:
        spec:
          tolerations: [{key: dedicated, value: games, effect: NoSchedule}]
          containers: [{name: game, image: "duel:1", env: [{name: MODE, value: duel}], resources: {requests: {cpu: 500m, memory: 1Gi}}}]
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: duel}
spec: {fleetName: duel, policy: {type: Buffer, buffer: {bufferSize: 5, minReplicas: 5, maxReplicas: 100}}}
