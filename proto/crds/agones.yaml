# One list, so that a Fleet's template can share the schema of a GameServer.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: gameservers.agones.dev
    spec:
      group: agones.dev
      scope: Namespaced
      names: {kind: GameServer, singular: gameserver, plural: gameservers, shortNames: [gs]}
      versions:
        - name: v1
          served: true
          storage: true
          # There is no status subresource: an allocation changes the state and the labels in one write.
          subresources:
            # A PodDisruptionBudget needs a scale on the owner of each Pod. This one is always 1.
            scale:
              specReplicasPath: .spec.immutableReplicas
              statusReplicasPath: .status.immutableReplicas
          selectableFields: [{jsonPath: .status.state}, {jsonPath: .status.nodeName}]
          additionalPrinterColumns:
            - {name: State, type: string, jsonPath: .status.state}
            - {name: Address, type: string, jsonPath: .status.address}
            - {name: Port, type: string, jsonPath: ".status.ports[0].port"}
            - {name: Node, type: string, jsonPath: .status.nodeName}
            - &age {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
          schema:
            openAPIV3Schema:
              description: One game server process, in a Pod of its own.
              type: object
              required: [spec]
              properties:
                spec: &server
                  type: object
                  required: [template]
                  properties:
                    template:
                      description: The Pod. Kubernetes checks more than names and types when the Pod is made.
                      # From here, ci/kubernetes-schemas writes.
                      type: object
                      properties:
                        metadata: &ObjectMeta
                          type: object
                          properties:
                            annotations: {type: object, additionalProperties: {type: string}}
                            creationTimestamp: &Time {type: string, format: date-time}
                            deletionGracePeriodSeconds: {type: integer}
                            deletionTimestamp: *Time
                            finalizers: {type: array, items: {type: string}}
                            generateName: {type: string}
                            generation: {type: integer}
                            labels: {type: object, additionalProperties: {type: string}}
                            managedFields:
                              type: array
                              items: &ManagedFieldsEntry
                                type: object
                                properties:
                                  apiVersion: {type: string}
                                  fieldsType: {type: string}
                                  fieldsV1: &FieldsV1 {type: object, x-kubernetes-preserve-unknown-fields: true}
                                  manager: {type: string}
                                  operation: {type: string}
                                  subresource: {type: string}
                                  time: *Time
                            name: {type: string}
                            namespace: {type: string}
                            ownerReferences:
                              type: array
                              items: &OwnerReference
                                type: object
                                properties:
                                  apiVersion: {type: string}
                                  blockOwnerDeletion: {type: boolean}
                                  controller: {type: boolean}
                                  kind: {type: string}
                                  name: {type: string}
                                  uid: {type: string}
                            resourceVersion: {type: string}
                            selfLink: {type: string}
                            uid: {type: string}
                        spec: &PodSpec
                          type: object
                          properties:
                            activeDeadlineSeconds: {type: integer}
                            affinity: &Affinity
                              type: object
                              properties:
                                nodeAffinity: &NodeAffinity
                                  type: object
                                  properties:
                                    preferredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items: &PreferredSchedulingTerm
                                        type: object
                                        properties:
                                          preference: &NodeSelectorTerm
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items: &NodeSelectorRequirement
                                                  type: object
                                                  properties:
                                                    key: {type: string}
                                                    operator: {type: string}
                                                    values: {type: array, items: {type: string}}
                                              matchFields: {type: array, items: *NodeSelectorRequirement}
                                          weight: &int32 {type: integer, minimum: -2147483648, maximum: 2147483647}
                                    requiredDuringSchedulingIgnoredDuringExecution: &NodeSelector
                                      type: object
                                      properties:
                                        nodeSelectorTerms: {type: array, items: *NodeSelectorTerm}
                                podAffinity: &PodAffinity
                                  type: object
                                  properties:
                                    preferredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items: &WeightedPodAffinityTerm
                                        type: object
                                        properties:
                                          podAffinityTerm: &PodAffinityTerm
                                            type: object
                                            properties:
                                              labelSelector: &LabelSelector
                                                type: object
                                                properties:
                                                  matchExpressions:
                                                    type: array
                                                    items: &LabelSelectorRequirement
                                                      type: object
                                                      properties:
                                                        key: {type: string}
                                                        operator: {type: string}
                                                        values: {type: array, items: {type: string}}
                                                  matchLabels: {type: object, additionalProperties: {type: string}}
                                              matchLabelKeys: {type: array, items: {type: string}}
                                              mismatchLabelKeys: {type: array, items: {type: string}}
                                              namespaceSelector: *LabelSelector
                                              namespaces: {type: array, items: {type: string}}
                                              topologyKey: {type: string}
                                          weight: *int32
                                    requiredDuringSchedulingIgnoredDuringExecution: {type: array, items: *PodAffinityTerm}
                                podAntiAffinity: &PodAntiAffinity
                                  type: object
                                  properties:
                                    preferredDuringSchedulingIgnoredDuringExecution: {type: array, items: *WeightedPodAffinityTerm}
                                    requiredDuringSchedulingIgnoredDuringExecution: {type: array, items: *PodAffinityTerm}
                            automountServiceAccountToken: {type: boolean}
                            containers:
                              type: array
                              items: &Container
                                type: object
                                properties:
                                  args: {type: array, items: {type: string}}
                                  command: {type: array, items: {type: string}}
                                  env:
                                    type: array
                                    items: &EnvVar
                                      type: object
                                      properties:
                                        name: {type: string}
                                        value: {type: string}
                                        valueFrom: &EnvVarSource
                                          type: object
                                          properties:
                                            configMapKeyRef: &ConfigMapKeySelector
                                              type: object
                                              properties:
                                                key: {type: string}
                                                name: {type: string}
                                                optional: {type: boolean}
                                            fieldRef: &ObjectFieldSelector
                                              type: object
                                              properties:
                                                apiVersion: {type: string}
                                                fieldPath: {type: string}
                                            fileKeyRef: &FileKeySelector
                                              type: object
                                              properties:
                                                key: {type: string}
                                                optional: {type: boolean}
                                                path: {type: string}
                                                volumeName: {type: string}
                                            resourceFieldRef: &ResourceFieldSelector
                                              type: object
                                              properties:
                                                containerName: {type: string}
                                                divisor: &Quantity {x-kubernetes-preserve-unknown-fields: true, pattern: '^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$', maxItems: 0, maxProperties: 0, not: {enum: [true, false, [], {}]}}
                                                resource: {type: string}
                                            secretKeyRef: &SecretKeySelector
                                              type: object
                                              properties:
                                                key: {type: string}
                                                name: {type: string}
                                                optional: {type: boolean}
                                  envFrom:
                                    type: array
                                    items: &EnvFromSource
                                      type: object
                                      properties:
                                        configMapRef: &ConfigMapEnvSource
                                          type: object
                                          properties:
                                            name: {type: string}
                                            optional: {type: boolean}
                                        prefix: {type: string}
                                        secretRef: &SecretEnvSource
                                          type: object
                                          properties:
                                            name: {type: string}
                                            optional: {type: boolean}
                                  hostCgroupNamespace: {type: boolean}
                                  image: {type: string}
                                  imagePullPolicy: {type: string}
                                  lifecycle: &Lifecycle
                                    type: object
                                    properties:
                                      postStart: &LifecycleHandler
                                        type: object
                                        properties:
                                          exec: &ExecAction
                                            type: object
                                            properties:
                                              command: {type: array, items: {type: string}}
                                          httpGet: &HTTPGetAction
                                            type: object
                                            properties:
                                              host: {type: string}
                                              httpHeaders:
                                                type: array
                                                items: &HTTPHeader
                                                  type: object
                                                  properties:
                                                    name: {type: string}
                                                    value: {type: string}
                                              path: {type: string}
                                              port: &IntOrString {x-kubernetes-int-or-string: true}
                                              protocol: {type: string}
                                              scheme: {type: string}
                                          sleep: &SleepAction
                                            type: object
                                            properties:
                                              seconds: {type: integer}
                                          tcpSocket: &TCPSocketAction
                                            type: object
                                            properties:
                                              host: {type: string}
                                              port: *IntOrString
                                      preStop: *LifecycleHandler
                                      stopSignal: {type: string}
                                  livenessProbe: &Probe
                                    type: object
                                    properties:
                                      exec: *ExecAction
                                      failureThreshold: *int32
                                      grpc: &GRPCAction
                                        type: object
                                        properties:
                                          mode: {type: string}
                                          port: *int32
                                          service: {type: string}
                                      httpGet: *HTTPGetAction
                                      initialDelaySeconds: *int32
                                      periodSeconds: *int32
                                      successThreshold: *int32
                                      tcpSocket: *TCPSocketAction
                                      terminationGracePeriodSeconds: {type: integer}
                                      timeoutSeconds: *int32
                                  name: {type: string}
                                  ports:
                                    type: array
                                    items: &ContainerPort
                                      type: object
                                      properties:
                                        containerPort: *int32
                                        hostIP: {type: string}
                                        hostPort: *int32
                                        name: {type: string}
                                        protocol: {type: string}
                                  readinessProbe: *Probe
                                  resizePolicy:
                                    type: array
                                    items: &ContainerResizePolicy
                                      type: object
                                      properties:
                                        resourceName: {type: string}
                                        restartPolicy: {type: string}
                                  resources: &ResourceRequirements
                                    type: object
                                    properties:
                                      claims:
                                        type: array
                                        items: &ResourceClaim
                                          type: object
                                          properties:
                                            name: {type: string}
                                            request: {type: string}
                                      limits: {type: object, additionalProperties: *Quantity}
                                      requests: {type: object, additionalProperties: *Quantity}
                                  restartPolicy: {type: string}
                                  restartPolicyRules:
                                    type: array
                                    items: &ContainerRestartRule
                                      type: object
                                      properties:
                                        action: {type: string}
                                        exitCodes: &ContainerRestartRuleOnExitCodes
                                          type: object
                                          properties:
                                            operator: {type: string}
                                            values: {type: array, items: *int32}
                                  securityContext: &SecurityContext
                                    type: object
                                    properties:
                                      allowPrivilegeEscalation: {type: boolean}
                                      appArmorProfile: &AppArmorProfile
                                        type: object
                                        properties:
                                          localhostProfile: {type: string}
                                          type: {type: string}
                                      capabilities: &Capabilities
                                        type: object
                                        properties:
                                          add: {type: array, items: {type: string}}
                                          drop: {type: array, items: {type: string}}
                                      cgroupOptions: &Open {type: object, x-kubernetes-preserve-unknown-fields: true}
                                      privileged: {type: boolean}
                                      procMount: {type: string}
                                      readOnlyRootFilesystem: {type: boolean}
                                      runAsGroup: {type: integer}
                                      runAsNonRoot: {type: boolean}
                                      runAsUser: {type: integer}
                                      seLinuxOptions: &SELinuxOptions
                                        type: object
                                        properties:
                                          level: {type: string}
                                          role: {type: string}
                                          type: {type: string}
                                          user: {type: string}
                                      seccompProfile: &SeccompProfile
                                        type: object
                                        properties:
                                          localhostProfile: {type: string}
                                          oci: *Open
                                          type: {type: string}
                                      windowsOptions: &WindowsSecurityContextOptions
                                        type: object
                                        properties:
                                          gmsaCredentialSpec: {type: string}
                                          gmsaCredentialSpecName: {type: string}
                                          hostProcess: {type: boolean}
                                          runAsUserName: {type: string}
                                  startupProbe: *Probe
                                  stdin: {type: boolean}
                                  stdinOnce: {type: boolean}
                                  terminationMessagePath: {type: string}
                                  terminationMessagePolicy: {type: string}
                                  tty: {type: boolean}
                                  volumeDevices:
                                    type: array
                                    items: &VolumeDevice
                                      type: object
                                      properties:
                                        devicePath: {type: string}
                                        name: {type: string}
                                  volumeMounts:
                                    type: array
                                    items: &VolumeMount
                                      type: object
                                      properties:
                                        bindMountOptions: {type: array, items: {type: string}}
                                        mountPath: {type: string}
                                        mountPropagation: {type: string}
                                        name: {type: string}
                                        readOnly: {type: boolean}
                                        recursiveReadOnly: {type: string}
                                        subPath: {type: string}
                                        subPathExpr: {type: string}
                                  workingDir: {type: string}
                            dnsConfig: &PodDNSConfig
                              type: object
                              properties:
                                nameservers: {type: array, items: {type: string}}
                                options:
                                  type: array
                                  items: &PodDNSConfigOption
                                    type: object
                                    properties:
                                      name: {type: string}
                                      value: {type: string}
                                searches: {type: array, items: {type: string}}
                            dnsPolicy: {type: string}
                            enableServiceLinks: {type: boolean}
                            ephemeralContainers:
                              type: array
                              items: &EphemeralContainer
                                type: object
                                properties:
                                  args: {type: array, items: {type: string}}
                                  command: {type: array, items: {type: string}}
                                  env: {type: array, items: *EnvVar}
                                  envFrom: {type: array, items: *EnvFromSource}
                                  hostCgroupNamespace: {type: boolean}
                                  image: {type: string}
                                  imagePullPolicy: {type: string}
                                  lifecycle: *Lifecycle
                                  livenessProbe: *Probe
                                  name: {type: string}
                                  ports: {type: array, items: *ContainerPort}
                                  readinessProbe: *Probe
                                  resizePolicy: {type: array, items: *ContainerResizePolicy}
                                  resources: *ResourceRequirements
                                  restartPolicy: {type: string}
                                  restartPolicyRules: {type: array, items: *ContainerRestartRule}
                                  securityContext: *SecurityContext
                                  startupProbe: *Probe
                                  stdin: {type: boolean}
                                  stdinOnce: {type: boolean}
                                  targetContainerName: {type: string}
                                  terminationMessagePath: {type: string}
                                  terminationMessagePolicy: {type: string}
                                  tty: {type: boolean}
                                  volumeDevices: {type: array, items: *VolumeDevice}
                                  volumeMounts: {type: array, items: *VolumeMount}
                                  workingDir: {type: string}
                            evictionResponders: {type: array, items: *Open}
                            hostAliases:
                              type: array
                              items: &HostAlias
                                type: object
                                properties:
                                  hostnames: {type: array, items: {type: string}}
                                  ip: {type: string}
                            hostIPC: {type: boolean}
                            hostNetwork: {type: boolean}
                            hostPID: {type: boolean}
                            hostUsers: {type: boolean}
                            hostname: {type: string}
                            hostnameOverride: {type: string}
                            imagePullSecrets:
                              type: array
                              items: &LocalObjectReference
                                type: object
                                properties:
                                  name: {type: string}
                            initContainers: {type: array, items: *Container}
                            nodeName: {type: string}
                            nodeSelector: {type: object, additionalProperties: {type: string}}
                            os: &PodOS
                              type: object
                              properties:
                                name: {type: string}
                            overhead: {type: object, additionalProperties: *Quantity}
                            podNetwork: {type: string}
                            preemptionPolicy: {type: string}
                            priority: *int32
                            priorityClassName: {type: string}
                            readinessGates:
                              type: array
                              items: &PodReadinessGate
                                type: object
                                properties:
                                  conditionType: {type: string}
                            resourceClaims:
                              type: array
                              items: &PodResourceClaim
                                type: object
                                properties:
                                  name: {type: string}
                                  resourceClaimName: {type: string}
                                  resourceClaimTemplateName: {type: string}
                            resources: *ResourceRequirements
                            restartPolicy: {type: string}
                            runtimeClassName: {type: string}
                            schedulerName: {type: string}
                            schedulingGates:
                              type: array
                              items: &PodSchedulingGate
                                type: object
                                properties:
                                  name: {type: string}
                            schedulingGroup: *Open
                            securityContext: &PodSecurityContext
                              type: object
                              properties:
                                appArmorProfile: *AppArmorProfile
                                fsGroup: {type: integer}
                                fsGroupChangePolicy: {type: string}
                                runAsGroup: {type: integer}
                                runAsNonRoot: {type: boolean}
                                runAsUser: {type: integer}
                                seLinuxChangePolicy: {type: string}
                                seLinuxOptions: *SELinuxOptions
                                seccompProfile: *SeccompProfile
                                supplementalGroups: {type: array, items: {type: integer}}
                                supplementalGroupsPolicy: {type: string}
                                sysctls:
                                  type: array
                                  items: &Sysctl
                                    type: object
                                    properties:
                                      name: {type: string}
                                      value: {type: string}
                                windowsOptions: *WindowsSecurityContextOptions
                            serviceAccount: {type: string}
                            serviceAccountName: {type: string}
                            setHostnameAsFQDN: {type: boolean}
                            shareProcessNamespace: {type: boolean}
                            subdomain: {type: string}
                            terminationGracePeriodSeconds: {type: integer}
                            tolerations:
                              type: array
                              items: &Toleration
                                type: object
                                properties:
                                  effect: {type: string}
                                  key: {type: string}
                                  operator: {type: string}
                                  tolerationSeconds: {type: integer}
                                  value: {type: string}
                            topologySpreadConstraints:
                              type: array
                              items: &TopologySpreadConstraint
                                type: object
                                properties:
                                  labelSelector: *LabelSelector
                                  matchLabelKeys: {type: array, items: {type: string}}
                                  maxSkew: *int32
                                  minDomains: *int32
                                  nodeAffinityPolicy: {type: string}
                                  nodeTaintsPolicy: {type: string}
                                  topologyKey: {type: string}
                                  whenUnsatisfiable: {type: string}
                            volumes:
                              type: array
                              items: &Volume
                                type: object
                                properties:
                                  awsElasticBlockStore: &AWSElasticBlockStoreVolumeSource
                                    type: object
                                    properties:
                                      fsType: {type: string}
                                      partition: *int32
                                      readOnly: {type: boolean}
                                      volumeID: {type: string}
                                  azureDisk: &AzureDiskVolumeSource
                                    type: object
                                    properties:
                                      cachingMode: {type: string}
                                      diskName: {type: string}
                                      diskURI: {type: string}
                                      fsType: {type: string}
                                      kind: {type: string}
                                      readOnly: {type: boolean}
                                  azureFile: &AzureFileVolumeSource
                                    type: object
                                    properties:
                                      readOnly: {type: boolean}
                                      secretName: {type: string}
                                      shareName: {type: string}
                                  cephfs: &CephFSVolumeSource
                                    type: object
                                    properties:
                                      monitors: {type: array, items: {type: string}}
                                      path: {type: string}
                                      readOnly: {type: boolean}
                                      secretFile: {type: string}
                                      secretRef: *LocalObjectReference
                                      user: {type: string}
                                  cinder: &CinderVolumeSource
                                    type: object
                                    properties:
                                      fsType: {type: string}
                                      readOnly: {type: boolean}
                                      secretRef: *LocalObjectReference
                                      volumeID: {type: string}
                                  configMap: &ConfigMapVolumeSource
                                    type: object
                                    properties:
                                      defaultMode: *int32
                                      defaultUser: {type: integer}
                                      items:
                                        type: array
                                        items: &KeyToPath
                                          type: object
                                          properties:
                                            key: {type: string}
                                            mode: *int32
                                            path: {type: string}
                                            user: {type: integer}
                                      name: {type: string}
                                      optional: {type: boolean}
                                  csi: &CSIVolumeSource
                                    type: object
                                    properties:
                                      driver: {type: string}
                                      fsType: {type: string}
                                      nodePublishSecretRef: *LocalObjectReference
                                      readOnly: {type: boolean}
                                      volumeAttributes: {type: object, additionalProperties: {type: string}}
                                  downwardAPI: &DownwardAPIVolumeSource
                                    type: object
                                    properties:
                                      defaultMode: *int32
                                      defaultUser: {type: integer}
                                      items:
                                        type: array
                                        items: &DownwardAPIVolumeFile
                                          type: object
                                          properties:
                                            fieldRef: *ObjectFieldSelector
                                            mode: *int32
                                            path: {type: string}
                                            resourceFieldRef: *ResourceFieldSelector
                                            user: {type: integer}
                                  emptyDir: &EmptyDirVolumeSource
                                    type: object
                                    properties:
                                      medium: {type: string}
                                      mode: *int32
                                      sizeLimit: *Quantity
                                  ephemeral: &EphemeralVolumeSource
                                    type: object
                                    properties:
                                      volumeClaimTemplate: &PersistentVolumeClaimTemplate
                                        type: object
                                        properties:
                                          metadata: *ObjectMeta
                                          spec: &PersistentVolumeClaimSpec
                                            type: object
                                            properties:
                                              accessModes: {type: array, items: {type: string}}
                                              dataSource: &TypedLocalObjectReference
                                                type: object
                                                properties:
                                                  apiGroup: {type: string}
                                                  kind: {type: string}
                                                  name: {type: string}
                                              dataSourceRef: &TypedObjectReference
                                                type: object
                                                properties:
                                                  apiGroup: {type: string}
                                                  kind: {type: string}
                                                  name: {type: string}
                                                  namespace: {type: string}
                                              resources: &VolumeResourceRequirements
                                                type: object
                                                properties:
                                                  limits: {type: object, additionalProperties: *Quantity}
                                                  requests: {type: object, additionalProperties: *Quantity}
                                              selector: *LabelSelector
                                              storageClassName: {type: string}
                                              volumeAttributesClassName: {type: string}
                                              volumeMode: {type: string}
                                              volumeName: {type: string}
                                  fc: &FCVolumeSource
                                    type: object
                                    properties:
                                      fsType: {type: string}
                                      lun: *int32
                                      readOnly: {type: boolean}
                                      targetWWNs: {type: array, items: {type: string}}
                                      wwids: {type: array, items: {type: string}}
                                  flexVolume: &FlexVolumeSource
                                    type: object
                                    properties:
                                      driver: {type: string}
                                      fsType: {type: string}
                                      options: {type: object, additionalProperties: {type: string}}
                                      readOnly: {type: boolean}
                                      secretRef: *LocalObjectReference
                                  flocker: &FlockerVolumeSource
                                    type: object
                                    properties:
                                      datasetName: {type: string}
                                      datasetUUID: {type: string}
                                  gcePersistentDisk: &GCEPersistentDiskVolumeSource
                                    type: object
                                    properties:
                                      fsType: {type: string}
                                      partition: *int32
                                      pdName: {type: string}
                                      readOnly: {type: boolean}
                                  gitRepo: &GitRepoVolumeSource
                                    type: object
                                    properties:
                                      directory: {type: string}
                                      repository: {type: string}
                                      revision: {type: string}
                                  glusterfs: &GlusterfsVolumeSource
                                    type: object
                                    properties:
                                      endpoints: {type: string}
                                      path: {type: string}
                                      readOnly: {type: boolean}
                                  hostPath: &HostPathVolumeSource
                                    type: object
                                    properties:
                                      path: {type: string}
                                      type: {type: string}
                                  image: &ImageVolumeSource
                                    type: object
                                    properties:
                                      pullPolicy: {type: string}
                                      reference: {type: string}
                                  iscsi: &ISCSIVolumeSource
                                    type: object
                                    properties:
                                      chapAuthDiscovery: {type: boolean}
                                      chapAuthSession: {type: boolean}
                                      fsType: {type: string}
                                      initiatorName: {type: string}
                                      iqn: {type: string}
                                      iscsiInterface: {type: string}
                                      lun: *int32
                                      portals: {type: array, items: {type: string}}
                                      readOnly: {type: boolean}
                                      secretRef: *LocalObjectReference
                                      targetPortal: {type: string}
                                  name: {type: string}
                                  nfs: &NFSVolumeSource
                                    type: object
                                    properties:
                                      path: {type: string}
                                      readOnly: {type: boolean}
                                      server: {type: string}
                                  persistentVolumeClaim: &PersistentVolumeClaimVolumeSource
                                    type: object
                                    properties:
                                      claimName: {type: string}
                                      readOnly: {type: boolean}
                                  photonPersistentDisk: &PhotonPersistentDiskVolumeSource
                                    type: object
                                    properties:
                                      fsType: {type: string}
                                      pdID: {type: string}
                                  portworxVolume: &PortworxVolumeSource
                                    type: object
                                    properties:
                                      fsType: {type: string}
                                      readOnly: {type: boolean}
                                      volumeID: {type: string}
                                  projected: &ProjectedVolumeSource
                                    type: object
                                    properties:
                                      defaultMode: *int32
                                      defaultUser: {type: integer}
                                      sources:
                                        type: array
                                        items: &VolumeProjection
                                          type: object
                                          properties:
                                            clusterTrustBundle: &ClusterTrustBundleProjection
                                              type: object
                                              properties:
                                                labelSelector: *LabelSelector
                                                name: {type: string}
                                                optional: {type: boolean}
                                                path: {type: string}
                                                signerName: {type: string}
                                                user: {type: integer}
                                            configMap: &ConfigMapProjection
                                              type: object
                                              properties:
                                                items: {type: array, items: *KeyToPath}
                                                name: {type: string}
                                                optional: {type: boolean}
                                            downwardAPI: &DownwardAPIProjection
                                              type: object
                                              properties:
                                                items: {type: array, items: *DownwardAPIVolumeFile}
                                            podCertificate: &PodCertificateProjection
                                              type: object
                                              properties:
                                                certificateChainPath: {type: string}
                                                credentialBundlePath: {type: string}
                                                keyPath: {type: string}
                                                keyType: {type: string}
                                                maxExpirationSeconds: *int32
                                                signerName: {type: string}
                                                user: {type: integer}
                                                userAnnotations: {type: object, additionalProperties: {type: string}}
                                            secret: &SecretProjection
                                              type: object
                                              properties:
                                                items: {type: array, items: *KeyToPath}
                                                name: {type: string}
                                                optional: {type: boolean}
                                            serviceAccountToken: &ServiceAccountTokenProjection
                                              type: object
                                              properties:
                                                audience: {type: string}
                                                expirationSeconds: {type: integer}
                                                path: {type: string}
                                                user: {type: integer}
                                  quobyte: &QuobyteVolumeSource
                                    type: object
                                    properties:
                                      group: {type: string}
                                      readOnly: {type: boolean}
                                      registry: {type: string}
                                      tenant: {type: string}
                                      user: {type: string}
                                      volume: {type: string}
                                  rbd: &RBDVolumeSource
                                    type: object
                                    properties:
                                      fsType: {type: string}
                                      image: {type: string}
                                      keyring: {type: string}
                                      monitors: {type: array, items: {type: string}}
                                      pool: {type: string}
                                      readOnly: {type: boolean}
                                      secretRef: *LocalObjectReference
                                      user: {type: string}
                                  scaleIO: &ScaleIOVolumeSource
                                    type: object
                                    properties:
                                      fsType: {type: string}
                                      gateway: {type: string}
                                      protectionDomain: {type: string}
                                      readOnly: {type: boolean}
                                      secretRef: *LocalObjectReference
                                      sslEnabled: {type: boolean}
                                      storageMode: {type: string}
                                      storagePool: {type: string}
                                      system: {type: string}
                                      volumeName: {type: string}
                                  secret: &SecretVolumeSource
                                    type: object
                                    properties:
                                      defaultMode: *int32
                                      defaultUser: {type: integer}
                                      items: {type: array, items: *KeyToPath}
                                      optional: {type: boolean}
                                      secretName: {type: string}
                                  storageos: &StorageOSVolumeSource
                                    type: object
                                    properties:
                                      fsType: {type: string}
                                      readOnly: {type: boolean}
                                      secretRef: *LocalObjectReference
                                      volumeName: {type: string}
                                      volumeNamespace: {type: string}
                                  vsphereVolume: &VsphereVirtualDiskVolumeSource
                                    type: object
                                    properties:
                                      fsType: {type: string}
                                      storagePolicyID: {type: string}
                                      storagePolicyName: {type: string}
                                      volumePath: {type: string}
                            workloadRef: *Open
                      # Up to here.
                    container:
                      description: The container that runs the game. It is needed where there are several.
                      type: string
                      minLength: 0
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    ports:
                      description: Where players connect.
                      type: array
                      nullable: true
                      items:
                        type: object
                        properties:
                          name: {type: string}
                          portPolicy:
                            description: >-
                              Dynamic, the default, picks a host port. Passthrough also makes it the
                              container's port. Static takes hostPort as given. None opens no host port.
                            type: string
                            enum: [Dynamic, Static, Passthrough, None]
                          range:
                            description: The controller's port range to pick from.
                            type: string
                          protocol:
                            description: UDP by default. TCPUDP opens one number for both.
                            type: string
                            enum: [UDP, TCP, TCPUDP]
                          container:
                            description: The container that listens, if not the game's.
                            type: string
                          containerPort: &port {type: integer, minimum: 1, maximum: 65535}
                          hostPort: *port
                    health:
                      description: How often the game must call Health. Seconds default to 5, the threshold to 3.
                      type: object
                      properties:
                        disabled: {type: boolean}
                        initialDelaySeconds: &seconds {type: integer, minimum: 0, maximum: 2147483648}
                        periodSeconds: *seconds
                        failureThreshold: {type: integer, minimum: 1, maximum: 2147483648}
                    scheduling: &scheduling
                      description: Packed, the default, prefers nodes that already run games.
                      type: string
                      enum: [Packed, Distributed]
                    sdkServer:
                      description: The sidecar. Its ports default to 9357 for gRPC and 9358 for HTTP.
                      type: object
                      properties:
                        logLevel: {type: string, enum: [Error, Info, Debug, Trace]}
                        grpcPort: *port
                        httpPort: *port
                    players:
                      description: Needs the feature gate PlayerTracking.
                      type: object
                      nullable: true
                      properties:
                        initialCapacity: {type: integer, minimum: 0}
                    counters: &counters
                      description: Numbers by name. The spec has their first values, the status their current ones.
                      type: object
                      nullable: true
                      maxProperties: 1000
                      additionalProperties:
                        type: object
                        properties:
                          count: {type: integer, minimum: 0, default: 0}
                          capacity: {type: integer, minimum: 0, default: 1000}
                    lists: &lists
                      description: Sets of strings by name. The spec has their first values, the status their current ones.
                      type: object
                      nullable: true
                      maxProperties: 1000
                      additionalProperties:
                        type: object
                        properties:
                          capacity: {type: integer, minimum: 0, maximum: 1000, default: 1000}
                          values:
                            type: array
                            x-kubernetes-list-type: set
                            maxItems: 1000
                            items: {type: string}
                            default: []
                    eviction: &eviction
                      type: object
                      properties:
                        safe:
                          description: >-
                            When the Pod may be evicted. Never is the default. OnUpgrade lets a drain do
                            it, and Always the cluster autoscaler too.
                          type: string
                          enum: [Always, OnUpgrade, Never]
                    immutableReplicas: &one {type: integer, minimum: 1, maximum: 1, default: 1}
                status:
                  type: object
                  properties:
                    state:
                      type: string
                      enum: [PortAllocation, Creating, Starting, Scheduled, RequestReady, Ready, Reserved,
                             Allocated, Shutdown, Unhealthy, Error]
                    nodeName: {type: string}
                    address:
                      description: The node's address that players should use.
                      type: string
                    addresses:
                      description: Every address of the node and the Pod.
                      type: array
                      nullable: true
                      items:
                        type: object
                        properties:
                          type: {type: string}
                          address: {type: string}
                    ports:
                      type: array
                      nullable: true
                      items:
                        type: object
                        properties:
                          name: {type: string}
                          port: {type: integer}
                    reservedUntil:
                      description: When a Reserved server asks to be Ready again.
                      type: string
                      format: date-time
                      nullable: true
                    players:
                      type: object
                      nullable: true
                      properties:
                        count: {type: integer}
                        capacity: {type: integer}
                        ids: {type: array, nullable: true, items: {type: string}}
                    counters: *counters
                    lists: *lists
                    eviction: *eviction
                    immutableReplicas: *one

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: fleets.agones.dev
    spec:
      group: agones.dev
      scope: Namespaced
      names: {kind: Fleet, singular: fleet, plural: fleets, shortNames: [flt]}
      versions:
        - name: v1
          served: true
          storage: true
          subresources: &scalable
            status: {}
            scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
          additionalPrinterColumns: &replica_columns
            - {name: Scheduling, type: string, jsonPath: .spec.scheduling}
            - {name: Desired, type: integer, jsonPath: .spec.replicas}
            - {name: Current, type: integer, jsonPath: .status.replicas}
            - {name: Allocated, type: integer, jsonPath: .status.allocatedReplicas}
            - {name: Ready, type: integer, jsonPath: .status.readyReplicas}
            - *age
          schema:
            openAPIV3Schema:
              description: Keeps a number of GameServers of one template, and rolls out a new one.
              type: object
              required: [spec]
              properties:
                spec:
                  type: object
                  required: [template]
                  properties:
                    <<: &owner_spec
                      replicas:
                        description: How many servers, with the Allocated and Reserved ones.
                        type: integer
                        minimum: 0
                        maximum: 2147483647
                      template:
                        description: Each GameServer.
                        type: object
                        required: [spec]
                        properties:
                          metadata: &anything {type: object, x-kubernetes-preserve-unknown-fields: true}
                          spec: *server
                      scheduling: *scheduling
                      priorities:
                        description: A scale-down takes servers by the room left in these counters and lists.
                        type: array
                        nullable: true
                        items:
                          type: object
                          properties:
                            type: {type: string, enum: [Counter, List]}
                            key: {type: string}
                            order: {type: string, enum: [Ascending, Descending], default: Ascending}
                      allocationOverflow:
                        description: Is put on Allocated servers beyond the replicas, or of an old template.
                        type: object
                        nullable: true
                        properties:
                          labels: &strings {type: object, additionalProperties: {type: string}}
                          annotations: *strings
                    strategy:
                      type: object
                      properties:
                        type: {type: string, enum: [RollingUpdate, Recreate]}
                        rollingUpdate:
                          description: Each is a number or a percentage, and 25% by default.
                          type: object
                          nullable: true
                          properties:
                            maxSurge: &share {x-kubernetes-int-or-string: true}
                            maxUnavailable: *share
                status:
                  type: object
                  properties:
                    <<: &replica_status
                      replicas: &count {type: integer, minimum: 0}
                      readyReplicas: *count
                      reservedReplicas: *count
                      allocatedReplicas: *count
                      players:
                        type: object
                        nullable: true
                        properties: {count: *count, capacity: *count}
                      counters: &sums
                        description: By name, summed over all servers and over the Allocated ones.
                        type: object
                        nullable: true
                        additionalProperties:
                          type: object
                          properties:
                            {count: *count, capacity: *count, allocatedCount: *count, allocatedCapacity: *count}
                      lists: *sums
                      conditions:
                        description: ReplicaFailure says why servers are missing, and RolloutHeld why a Fleet keeps an old template.
                        type: array
                        items:
                          type: object
                          properties:
                            type: {type: string}
                            status: {type: string}
                            reason: {type: string}
                            message: {type: string}
                    allocations:
                      description: How often its servers have become Allocated.
                      type: integer

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: gameserversets.agones.dev
    spec:
      group: agones.dev
      scope: Namespaced
      names: {kind: GameServerSet, singular: gameserverset, plural: gameserversets, shortNames: [gss, gsset]}
      versions:
        - name: v1
          served: true
          storage: true
          subresources: *scalable
          additionalPrinterColumns: *replica_columns
          schema:
            openAPIV3Schema:
              description: Keeps a number of GameServers of a template that never changes.
              type: object
              required: [spec]
              properties:
                spec:
                  type: object
                  required: [template]
                  properties: *owner_spec
                status:
                  type: object
                  properties:
                    <<: *replica_status
                    shutdownReplicas: *count

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: fleetautoscalers.autoscaling.agones.dev
    spec:
      group: autoscaling.agones.dev
      scope: Namespaced
      names: {kind: FleetAutoscaler, singular: fleetautoscaler, plural: fleetautoscalers, shortNames: [fas]}
      versions:
        - name: v1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns:
            - {name: Fleet, type: string, jsonPath: .spec.fleetName}
            - {name: Policy, type: string, jsonPath: .spec.policy.type}
            - {name: Desired, type: integer, jsonPath: .status.desiredReplicas}
            - {name: Able, type: boolean, jsonPath: .status.ableToScale}
            - *age
          schema:
            openAPIV3Schema:
              description: Sets the replicas of a Fleet.
              type: object
              required: [spec]
              properties:
                spec:
                  type: object
                  required: [fleetName, policy]
                  properties:
                    fleetName: {type: string, minLength: 1, maxLength: 63}
                    policy:
                      type: object
                      required: [type]
                      properties:
                        type:
                          description: Buffer, Counter, List, Webhook, Schedule or Chain. Stored objects keep Agones's Wasm.
                          type: string
                        buffer:
                          description: Keeps bufferSize servers beyond the Allocated ones.
                          type: object
                          nullable: true
                          properties: {bufferSize: *share, minReplicas: *count, maxReplicas: *count}
                        counter: &by_capacity
                          description: Keeps room for bufferSize more under this key, over all servers.
                          type: object
                          nullable: true
                          properties:
                            {key: {type: string}, bufferSize: *share, minCapacity: *count, maxCapacity: *count}
                        list: *by_capacity
                        webhook: *anything
                        schedule: *anything
                        wasm: *anything
                        chain: {type: array, items: *anything}
                    sync:
                      type: object
                      properties:
                        type: {type: string, enum: [FixedInterval]}
                        fixedInterval:
                          description: How often the policy is applied; by default every 30 seconds.
                          type: object
                          properties:
                            seconds: {type: integer, minimum: 0, maximum: 2147483647}
                status:
                  type: object
                  properties:
                    currentReplicas: *count
                    desiredReplicas: *count
                    lastScaleTime: {type: string, format: date-time, nullable: true}
                    lastAppliedPolicy: {type: string}
                    ableToScale: {type: boolean}
                    scalingLimited: {type: boolean}
