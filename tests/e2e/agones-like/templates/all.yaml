{{- $labels := dict "app" "agones" "release" .Release.Name "heritage" "Helm" | toJson }}
{{- $service := dict "namespace" .Release.Namespace "name" "agones-controller-service" | toJson }}
{{- range $kind, $group := dict "GameServer" "agones.dev" "GameServerSet" "agones.dev" "Fleet" "agones.dev" "FleetAutoscaler" "autoscaling.agones.dev" "GameServerAllocationPolicy" "multicluster.agones.dev" }}
{{- $plural := print (lower $kind) "s" | replace "cys" "cies" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: {{ $plural }}.{{ $group }}, labels: {{ $labels }}}
spec:
  group: {{ $group }}
  scope: Namespaced
  names: {kind: {{ $kind }}, plural: {{ $plural }}}
  versions:
    - name: v1
      served: true
      storage: true
      # A CRD has no such patch key, so server-side apply refuses this, as it does Agones's from 1.60.
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true, x-kubernetes-patch-strategy: merge}}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: agones-sdk, labels: {{ $labels }}}
rules:
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
  - {apiGroups: [agones.dev], resources: [gameservers], verbs: [list, patch, watch]}
{{- range .Values.gameservers.namespaces }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: agones-sdk, namespace: {{ . }}, labels: {{ $labels }}, annotations: {{ get $.Values.agones.serviceaccount.sdk.annotations . | toJson }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: agones-sdk-access, namespace: {{ . }}, labels: {{ $labels }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: agones-sdk}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: "system:serviceaccount:{{ . }}:agones-sdk"}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: agones-gameserver-safe-to-evict-false, namespace: {{ . }}}
spec: {maxUnavailable: 0%, selector: {matchLabels: {agones.dev/safe-to-evict: "false"}}}
{{- end }}
{{- if .Values.agones.registerApiService }}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.allocation.agones.dev, labels: {{ $labels }}}
spec: {group: allocation.agones.dev, version: v1, groupPriorityMinimum: 1000, versionPriority: 15, service: {{ $service }}}
{{- end }}
{{- if .Values.agones.registerWebhooks }}
{{- range $name, $kind := dict "agones-validation-webhook" "Validating" "agones-mutation-webhook" "Mutating" "zzz-agones-mutation-webhook" "Mutating" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $kind }}WebhookConfiguration
metadata: {name: {{ $name }}, labels: {{ $labels }}}
webhooks:
  - name: hooks.agones.dev
    rules: [{apiGroups: [agones.dev], apiVersions: [v1], resources: [gameservers], operations: [CREATE]}]
    clientConfig: {service: {{ $service }}}
    admissionReviewVersions: [v1]
    sideEffects: None
{{- end }}
{{- end }}
{{- range list "controller" "extensions" "allocator" }}
{{- $role := dict (ternary "multicluster.agones.dev/role" "agones.dev/role" (eq . "allocator")) . | merge (fromJson $labels) | toJson }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agones-{{ . }}, labels: {{ $labels }}}
spec:
  replicas: {{ (get $.Values.agones .).replicas }}
  selector: {matchLabels: {{ $role }}}
  template:
    metadata: {labels: {{ $role }}}
    spec:
      hostNetwork: {{ and (eq . "extensions") $.Values.agones.extensions.hostNetwork }}
      nodeSelector: {{ (get $.Values.agones .).nodeSelector | default dict | toJson }}
      containers:
        - name: agones-{{ . }}
          image: agones-{{ . }}
          env:
            {{- if eq . "allocator" }}
            - {name: HTTP_PORT, value: "8443"}
            - {name: GRPC_PORT, value: "8443"}
            {{- else }}
            - {name: MIN_PORT, value: {{ quote $.Values.gameservers.minPort }}}
            - {name: MAX_PORT, value: {{ quote $.Values.gameservers.maxPort }}}
            {{- end }}
{{- end }}
{{- $address := .Values.agones.allocator.service.loadBalancerIP }}
---
apiVersion: v1
kind: Service
metadata: {name: agones-allocator, labels: {{ $labels }}}
spec:
  type: LoadBalancer
  loadBalancerIP: {{ $address }}
  selector: {multicluster.agones.dev/role: allocator}
  ports: [{name: https, port: 443, targetPort: 8443}]
{{- if not .Values.agones.allocator.disableSecretCreation }}
{{- /* As in Agones, each upgrade makes new certificates, and their subjects are empty. */}}
{{- $authority := genCA "authority" 1 }}
{{- $server := genSignedCert "" (list $address) nil 1 $authority }}
{{- $client := genSelfSignedCert "" nil nil 1 }}
{{- range $name, $files := dict "tls" (dict "tls.crt" $server.Cert "tls.key" $server.Key) "tls-ca" (dict "tls-ca.crt" $authority.Cert) "client-ca" (dict "client.crt" $client.Cert) "client.default" (dict "tls.crt" $client.Cert "tls.key" $client.Key) }}
---
apiVersion: v1
kind: Secret
metadata: {name: allocator-{{ $name }}, namespace: {{ ternary (first $.Values.gameservers.namespaces) $.Release.Namespace (eq $name "client.default") }}, labels: {{ $labels }}}
stringData: {{ toJson $files }}
{{- end }}
{{- end }}
---
# In Agones this deletes every GameServer. Here it never ends, so an uninstall that runs it fails.
apiVersion: batch/v1
kind: Job
metadata: {name: delete-agones-resources, annotations: {helm.sh/hook: pre-delete}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: delete, image: delete}]}}}
