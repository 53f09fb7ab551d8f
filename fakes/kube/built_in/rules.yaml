# What an API server checks in Kubernetes's own kinds, beyond the types and enums of types.json.
#
# In both files a field has a string of words. In types.json the first is its type: `[]T` is a list, and `{}T` a map.
#   required        It must be there, and not be empty
#   enum:A|B        One of these
#   1..9, 1..       A number's range
#   unique:KEY      No two items have the same value for KEY
#   keys:FORMAT     The format of a map's keys
#   merge:KEY       A strategic patch merges the list by KEY, or without one as a set
#   retain-keys     kubectl apply removes the keys that the manifest lacks
# Any other word is a format of formats.cc. In a list or map, enums, ranges and formats apply to the values.
# `$one` names fields of which exactly one is set, and `$atMostOne` those that exclude each other; `all` stands for every
# field that is not required. A rule that compares fields is a function in one of the *_checks.cc files.

meta.v1.LabelSelector: {matchLabels: "keys:qualified-name label-value"}
meta.v1.LabelSelectorRequirement: {key: required qualified-name, operator: "required enum:In|NotIn|Exists|DoesNotExist", values: label-value}

# Pods.
core.v1.PodSpec:
  activeDeadlineSeconds: 1..2147483647
  containers: required
  hostname: dns-label
  nodeName: dns-subdomain
  nodeSelector: keys:qualified-name label-value
  overhead: amount
  priorityClassName: dns-subdomain
  runtimeClassName: dns-subdomain
  schedulingGates: unique:name
  serviceAccountName: dns-subdomain
  subdomain: dns-label
  volumes: unique:name
core.v1.Container:
  image: required
  name: required dns-label
  ports: unique:name
  restartPolicy: enum:Always
  volumeMounts: unique:mountPath
core.v1.ContainerPort: {containerPort: required 1..65535, hostPort: 0..65535, name: port-name}
core.v1.ContainerResizePolicy: {resourceName: "required enum:cpu|memory", restartPolicy: "required enum:NotRequired|RestartContainer"}
core.v1.EnvVar: {name: required variable-name}
core.v1.EnvVarSource: {$one: all}
core.v1.EnvFromSource: {$one: configMapRef secretRef, prefix: variable-name}
core.v1.ConfigMapEnvSource: &named {name: required dns-subdomain}
core.v1.SecretEnvSource: *named
core.v1.ConfigMapKeySelector: &keyOfNamed {<<: *named, key: required config-key}
core.v1.SecretKeySelector: *keyOfNamed
core.v1.ObjectFieldSelector: {apiVersion: "enum:v1", fieldPath: required pod-field}
core.v1.ResourceFieldSelector: {resource: required container-resource-field}
core.v1.ResourceRequirements: {limits: &containerResources "keys:container-resource amount", requests: *containerResources}
core.v1.VolumeMount: {mountPath: required, name: required, subPath: relative-path, subPathExpr: relative-path, $atMostOne: subPath subPathExpr}
core.v1.Probe:
  $one: exec grpc httpGet tcpSocket
  failureThreshold: 0..
  initialDelaySeconds: 0..
  periodSeconds: 0..
  successThreshold: 0..
  terminationGracePeriodSeconds: 1..
  timeoutSeconds: 0..
core.v1.LifecycleHandler: {$one: all}
core.v1.ExecAction: {command: required}
core.v1.HTTPGetAction: {port: required port}
core.v1.HTTPHeader: {name: required header-name}
core.v1.TCPSocketAction: {port: required port}
core.v1.GRPCAction: {port: required 1..65535}
core.v1.SleepAction: {seconds: 0..}
core.v1.SecurityContext: {runAsGroup: &id 0..2147483647, runAsUser: *id}
core.v1.PodSecurityContext: {fsGroup: *id, runAsGroup: *id, runAsUser: *id, supplementalGroups: *id, sysctls: "unique:name"}
core.v1.SeccompProfile: {type: required}
core.v1.AppArmorProfile: {type: required}
core.v1.Sysctl: {name: required}
core.v1.HostAlias: {hostnames: dns-subdomain, ip: required ip}
core.v1.PodDNSConfig: {nameservers: ip}
core.v1.PodDNSConfigOption: {name: required}
core.v1.PodOS: {name: "required enum:linux|windows"}
core.v1.PodReadinessGate: {conditionType: required qualified-name}
core.v1.PodSchedulingGate: {name: required qualified-name}

# Scheduling.
core.v1.Toleration: {key: qualified-name, value: label-value}
core.v1.Taint: {effect: required, key: required qualified-name, value: label-value}
core.v1.NodeSelector: {nodeSelectorTerms: required}
core.v1.NodeSelectorRequirement: {key: required qualified-name, operator: required}
core.v1.PreferredSchedulingTerm: {weight: required 1..100}
core.v1.WeightedPodAffinityTerm: {podAffinityTerm: required, weight: required 1..100}
core.v1.PodAffinityTerm: {matchLabelKeys: qualified-name, mismatchLabelKeys: qualified-name, namespaces: dns-label, topologyKey: required qualified-name}
core.v1.TopologySpreadConstraint: {matchLabelKeys: qualified-name, maxSkew: required 1.., minDomains: 1.., topologyKey: required, whenUnsatisfiable: required}
core.v1.NodeStatus: {allocatable: amount, capacity: amount}
node.v1.RuntimeClass: {handler: required dns-label}

# Volumes.
core.v1.Volume: {$atMostOne: all, name: required dns-label}
core.v1.ConfigMapVolumeSource: {defaultMode: 0..511, name: required}
core.v1.SecretVolumeSource: {defaultMode: 0..511, secretName: required}
core.v1.ConfigMapProjection: {name: required}
core.v1.SecretProjection: {name: required}
core.v1.KeyToPath: {key: required, mode: 0..511, path: required relative-path}
core.v1.ProjectedVolumeSource: {defaultMode: 0..511}
core.v1.VolumeProjection: {$atMostOne: all}
core.v1.ServiceAccountTokenProjection: {expirationSeconds: 600..4294967296, path: required relative-path}
core.v1.DownwardAPIVolumeSource: {defaultMode: 0..511}
core.v1.DownwardAPIVolumeFile: {$one: fieldRef resourceFieldRef, mode: 0..511, path: required relative-path}
core.v1.EmptyDirVolumeSource: {sizeLimit: amount}
core.v1.HostPathVolumeSource: {path: required}
core.v1.NFSVolumeSource: {path: required absolute-path, server: required}
core.v1.CSIVolumeSource: {driver: required}
core.v1.EphemeralVolumeSource: {volumeClaimTemplate: required}
core.v1.PersistentVolumeClaimVolumeSource: {claimName: required}
core.v1.PersistentVolumeClaimTemplate: {spec: required}
core.v1.PersistentVolumeClaim: {spec: required}
core.v1.PersistentVolumeClaimSpec: {accessModes: required, storageClassName: dns-subdomain}
core.v1.PersistentVolume: {spec: required}
core.v1.PersistentVolumeSpec: {accessModes: required, capacity: required amount, storageClassName: dns-subdomain}
storage.v1.StorageClass: {provisioner: required}

# Workloads.
core.v1.Pod: {spec: required}
core.v1.PodTemplateSpec: {spec: required}
apps.v1.Deployment: &withSpec {spec: required}
apps.v1.ReplicaSet: *withSpec
apps.v1.StatefulSet: *withSpec
apps.v1.DaemonSet: *withSpec
batch.v1.Job: *withSpec
batch.v1.CronJob: *withSpec
batch.v1.JobTemplateSpec: *withSpec
apps.v1.DeploymentSpec: {<<: &replicated {minReadySeconds: 0.., replicas: 0.., template: required}, progressDeadlineSeconds: 1.., revisionHistoryLimit: 0..}
apps.v1.RollingUpdateDeployment: &bounds {maxSurge: count-or-percent, maxUnavailable: count-or-share}
apps.v1.ReplicaSetSpec: *replicated
apps.v1.StatefulSetSpec: {<<: *replicated, serviceName: dns-label}
apps.v1.StatefulSetOrdinals: {start: 0..}
apps.v1.RollingUpdateStatefulSetStrategy: {partition: 0..}
apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy: {whenDeleted: "enum:Delete|Retain", whenScaled: "enum:Delete|Retain"}
apps.v1.DaemonSetSpec: {minReadySeconds: 0.., revisionHistoryLimit: 0.., template: required}
apps.v1.RollingUpdateDaemonSet: {maxSurge: count-or-share, maxUnavailable: count-or-share}
batch.v1.JobSpec: {activeDeadlineSeconds: 0.., backoffLimit: 0.., completions: 0.., parallelism: 0.., template: required, ttlSecondsAfterFinished: 0..}
batch.v1.CronJobSpec: {failedJobsHistoryLimit: 0.., jobTemplate: required, schedule: required cron, startingDeadlineSeconds: 0.., successfulJobsHistoryLimit: 0..}
policy.v1.PodDisruptionBudgetSpec: {$atMostOne: maxUnavailable minAvailable, maxUnavailable: count-or-share, minAvailable: count-or-share}

autoscaling.v1.HorizontalPodAutoscaler: *withSpec
autoscaling.v2.HorizontalPodAutoscaler: *withSpec
autoscaling.v1.HorizontalPodAutoscalerSpec: {<<: &scaled {maxReplicas: required 1.., minReplicas: 1.., scaleTargetRef: required}, targetCPUUtilizationPercentage: 1..}
autoscaling.v2.HorizontalPodAutoscalerSpec: *scaled
autoscaling.v1.CrossVersionObjectReference: &scaleTarget {kind: required, name: required}
autoscaling.v2.CrossVersionObjectReference: *scaleTarget
autoscaling.v2.MetricSpec: {$one: all, type: "required enum:ContainerResource|External|Object|Pods|Resource"}
autoscaling.v2.ResourceMetricSource: {name: required, target: required}
autoscaling.v2.ContainerResourceMetricSource: {container: required dns-label, name: required, target: required}
autoscaling.v2.PodsMetricSource: &metric {metric: required, target: required}
autoscaling.v2.ExternalMetricSource: *metric
autoscaling.v2.ObjectMetricSource: {<<: *metric, describedObject: required}
autoscaling.v2.MetricIdentifier: {name: required}
autoscaling.v2.MetricTarget: {$one: all, averageUtilization: 1.., averageValue: amount, type: "required enum:AverageValue|Utilization|Value", value: amount}
autoscaling.v2.HPAScalingRules: {selectPolicy: "enum:Disabled|Max|Min", stabilizationWindowSeconds: 0..3600}
autoscaling.v2.HPAScalingPolicy: {periodSeconds: required 1..1800, type: "required enum:Percent|Pods", value: required 1..}

# Networking.
core.v1.ServiceSpec: {externalIPs: ip, selector: "keys:qualified-name label-value", trafficDistribution: "enum:PreferClose|PreferSameNode|PreferSameZone"}
core.v1.ServicePort: {appProtocol: qualified-name, port: required 1..65535}
core.v1.ClientIPConfig: {timeoutSeconds: 1..86400}
core.v1.EndpointPort: {appProtocol: qualified-name, port: required 1..65535}
core.v1.EndpointAddress: {hostname: dns-label, nodeName: dns-subdomain}
discovery.v1.Endpoint: {hostname: dns-label, nodeName: dns-subdomain}
networking.v1.Ingress: *withSpec
networking.v1.IngressSpec: {ingressClassName: dns-subdomain}
networking.v1.IngressRule: {host: wildcard-host}
networking.v1.IngressTLS: {hosts: wildcard-host, secretName: dns-subdomain}
networking.v1.HTTPIngressRuleValue: {paths: required}
networking.v1.HTTPIngressPath: {backend: required, path: absolute-path, pathType: required}
networking.v1.IngressBackend: {$one: all}
networking.v1.IngressServiceBackend: {name: required dns-label, port: required}
networking.v1.ServiceBackendPort: {$one: all, name: port-name, number: 1..65535}
networking.v1.IngressClassSpec: {controller: required}
networking.v1.NetworkPolicyPort: {endPort: 1..65535, port: port}
networking.v1.IPBlock: {cidr: required cidr, except: cidr}

# Configuration and policy.
core.v1.ConfigMap: {binaryData: "keys:config-key", data: "keys:config-key"}
core.v1.Secret: {data: "keys:config-key", stringData: "keys:config-key"}
core.v1.ResourceQuotaSpec: {hard: "keys:quota-resource amount"}
core.v1.ScopedResourceSelectorRequirement: {operator: required, scopeName: required}
core.v1.LimitRangeSpec: {limits: "unique:type"}
core.v1.LimitRangeItem:
  default: *containerResources
  defaultRequest: *containerResources
  type: required enum:Container|PersistentVolumeClaim|Pod
rbac.v1.PolicyRule: {verbs: required}
rbac.v1.RoleBinding: {roleRef: required}
rbac.v1.ClusterRoleBinding: {roleRef: required}
rbac.v1.RoleRef: {apiGroup: "enum:rbac.authorization.k8s.io", kind: "required enum:ClusterRole|Role", name: required}
rbac.v1.Subject: {kind: "required enum:Group|ServiceAccount|User", name: required}
admissionregistration.v1.MutatingWebhook: &webhook {admissionReviewVersions: required, clientConfig: required, name: required dns-subdomain, sideEffects: required, timeoutSeconds: 1..30}
admissionregistration.v1.ValidatingWebhook: *webhook
admissionregistration.v1.WebhookClientConfig: {$one: service url}
admissionregistration.v1.ServiceReference: {name: required, namespace: required, path: absolute-path, port: 1..65535}
admissionregistration.v1.RuleWithOperations: {apiGroups: required, apiVersions: required, operations: required, resources: required, scope: "enum:*|Cluster|Namespaced"}
apiextensions.v1.CustomResourceDefinition: *withSpec
apiextensions.v1.CustomResourceDefinitionSpec: {group: required dns-subdomain, names: required, scope: "required enum:Cluster|Namespaced", versions: "required unique:name"}
apiextensions.v1.CustomResourceDefinitionNames: {kind: required, plural: required dns-label, shortNames: dns-label, singular: dns-label}
apiextensions.v1.CustomResourceDefinitionVersion: {name: required dns-label, schema: required}
