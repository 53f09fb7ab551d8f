{{/* What the Deployments share. Most take (list $ COMPONENT). */}}

{{/*
A component's values as JSON, over those for all components. `helm upgrade --reuse-values` leaves out
values that the installed chart lacked, so the newer ones have their defaults in the templates too.
*/}}
{{- define "scrim.values" -}}
{{- $ := first . }}
{{- $values := dict "httpPort" 8080 "podAnnotations" dict "podLabels" dict "affinity" dict "disruptionBudget" dict }}
{{- $shared := pick $.Values "logLevel" "podAnnotations" "podLabels" "priorityClassName" "nodeSelector" "tolerations" "nodeAffinity" "affinity" "topologySpreadConstraints" "disruptionBudget" }}
{{- $defaults := ternary (include "scrim.allocatorDefaults" $ | fromYaml) dict (eq (last .) "allocator") }}
{{- range list $shared $defaults (get $.Values (last .) | default dict) }}
  {{- range $key, $value := . }}{{ $_ := set $values $key $value }}{{ end }}
{{- end }}
{{- toJson $values }}
{{- end }}

{{- define "scrim.namespace" -}}
{{ (get (first .).Values (last .) | default dict).namespace | default (first .).Release.Namespace | quote }}
{{- end }}

{{- define "scrim.selector" -}}
{app.kubernetes.io/name: scrim, app.kubernetes.io/component: {{ last . }}}
{{- end }}

{{- define "scrim.metadata" -}}
name: scrim-{{ last . }}
namespace: {{ include "scrim.namespace" . }}
labels: {{ include "scrim.selector" . }}
{{- end }}

{{- define "scrim.image" -}}
{{- $ := first . }}
{{- with $.Values.images.registry }}{{ trimSuffix "/" . }}/{{ end -}}
scrim-{{ last . }}:{{ $.Values.images.tag | default $.Chart.AppVersion }}
{{- with get ($.Values.images.digests | default dict) (last .) }}@{{ . }}{{ end }}
{{- end }}

{{/* The account, the budget, and the Deployment up to its list of containers. */}}
{{- define "scrim.deployment" -}}
{{- $ := first . -}}
{{- $values := include "scrim.values" . | fromJson -}}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "scrim.metadata" . | nindent 2 }}
{{- if dig "enabled" true $values.disruptionBudget }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "scrim.metadata" . | nindent 2 }}
spec:
  {{ omit $values.disruptionBudget "enabled" | default (dict "maxUnavailable" 1) | toYaml }}
  selector: {matchLabels: {{ include "scrim.selector" . }}}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "scrim.metadata" . | nindent 2 }}
spec:
  replicas: {{ $values.replicas }}
  selector: {matchLabels: {{ include "scrim.selector" . }}}
  {{- if $values.hostNetwork }}
  # A new Pod needs the ports of a node, and there may be no other node. A lone one is kept all the same.
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: {{ ternary 1 0 (gt (int $values.replicas) 1) }} }}
  {{- end }}
  template:
    metadata:
      labels: {{ include "scrim.podLabels" . }}
      annotations: {{ include "scrim.podAnnotations" . }}
    spec:
      serviceAccountName: scrim-{{ last . }}
      securityContext: {runAsNonRoot: true, runAsUser: 65532, runAsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
      {{- include "scrim.placement" . | nindent 6 }}
      {{- with $.Values.images.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
{{- end }}

{{- define "scrim.podLabels" -}}
{{- $labels := include "scrim.selector" . | fromYaml }}
{{- if and (eq (last .) "allocator") (not (first .).Values.standby) }}
  {{- $labels = merge $labels (include "scrim.allocatorSelector" . | fromYaml) }}
{{- end }}
{{- $own := (include "scrim.values" . | fromJson).podLabels }}
{{- range list "app.kubernetes.io/name" "app.kubernetes.io/component" "multicluster.agones.dev/role" }}
  {{- if hasKey $own . }}{{ fail (printf "podLabels may not have %s, which the chart's Services select by" .) }}{{ end }}
{{- end }}
{{- merge $labels $own | toJson }}
{{- end }}

{{- define "scrim.podAnnotations" -}}
{{- $values := include "scrim.values" . | fromJson }}
{{- $annotations := $values.podAnnotations }}
{{- if and (dig "annotations" true ((first .).Values.metrics | default dict)) (not (first .).Values.standby) }}
  {{- $annotations = merge $annotations (dict "prometheus.io/scrape" "true" "prometheus.io/port" "8080" "prometheus.io/path" "/metrics") }}
{{- end }}
{{- if eq (get $annotations "prometheus.io/port") "8080" }}
  {{- $_ := set $annotations "prometheus.io/port" (toString $values.httpPort) }}
{{- end }}
{{- toJson $annotations }}
{{- end }}

{{- define "scrim.placement" -}}
{{- $values := include "scrim.values" . | fromJson -}}
{{- $selector := dict "labelSelector" (dict "matchLabels" (include "scrim.selector" . | fromYaml)) -}}
{{- $acrossNodes := dict "maxSkew" 1 "topologyKey" "kubernetes.io/hostname" "whenUnsatisfiable" "ScheduleAnyway" -}}
topologySpreadConstraints:
  {{- range $values.topologySpreadConstraints | default (list $acrossNodes) }}
  - {{ ternary . (merge dict . $selector) (hasKey . "labelSelector") | toJson }}
  {{- end }}
{{- if and $values.nodeAffinity (not (hasKey $values.affinity "nodeAffinity")) }}
  {{- $_ := set $values.affinity "nodeAffinity" $values.nodeAffinity }}
{{- end }}
{{- if and ((first .).Values.priorityClass).create (not $values.priorityClassName) }}
  {{- $_ := set $values "priorityClassName" "scrim-system" }}
{{- end }}
{{- range $key, $value := pick $values "affinity" "nodeSelector" "priorityClassName" "tolerations" }}
{{- if $value }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}

{{- define "scrim.confined" -}}
securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
{{- end }}

{{- define "scrim.podIp" -}}
{name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
{{- end }}

{{/* A container of the controller's image, up to its own arguments. */}}
{{- define "scrim.container" -}}
{{- $ := first . -}}
{{- $values := include "scrim.values" . | fromJson -}}
name: scrim
image: {{ include "scrim.image" (list $ "controller") | quote }}
env:
  - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
  - {{ include "scrim.podIp" . }}
resources: {{ toJson $values.resources }}
{{ include "scrim.confined" . }}
ports:
  - {name: http, containerPort: {{ $values.httpPort }}}
  {{- if eq (last .) "apiserver" }}
  - {name: https, containerPort: {{ $values.port | default 8081 }}}
  {{- else if eq (last .) "allocator" }}
  {{- range $name, $port := include "scrim.allocatorPorts" $ | fromJson }}
  - {name: {{ $name }}, containerPort: {{ $port }}}
  {{- end }}
  {{- end }}
livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5, failureThreshold: 6, terminationGracePeriodSeconds: 30}
readinessProbe: {httpGet: {path: /readyz, port: http}, timeoutSeconds: 5, periodSeconds: 2}
args:
  - --http-address={{ $.Values.bindAddress }}:{{ $values.httpPort }}
  {{- with $values.logLevel }}
  - --log-level={{ . }}
  {{- end }}
  {{- if ne (last .) "allocator" }}
  - --lease-namespace={{ $.Release.Namespace }}
  {{- end }}
{{- end }}

{{/* The webhooks must judge a GameServer by the settings that the controller runs it with. */}}
{{- define "scrim.gameServerArgs" -}}
{{- with .Values.gameservers -}}
- --cloud-product={{ .cloudProduct }}
- --min-port={{ .minPort }}
- --max-port={{ .maxPort }}
- {{ print "--additional-port-ranges=" (toJson .additionalPortRanges) | quote }}
- {{ print "--feature-gates=" .featureGates | quote }}
- --sdk-service-account={{ .account }}
- --sidecar-image={{ include "scrim.image" (list $ "sidecar") }}
{{- range .args }}
- {{ quote . }}
{{- end }}
{{- end }}
{{- end }}
