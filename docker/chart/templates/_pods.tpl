{{/* What the three Deployments share. Most take (list $ COMPONENT). */}}

{{- define "scrim.selector" -}}
{app.kubernetes.io/name: scrim, app.kubernetes.io/component: {{ last . }}}
{{- end }}

{{- define "scrim.metadata" -}}
name: scrim-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{ include "scrim.selector" . }}
{{- end }}

{{- define "scrim.image" -}}
{{- $ := first . }}
{{- with $.Values.images.registry }}{{ trimSuffix "/" . }}/{{ end -}}
scrim-{{ last . }}:{{ $.Values.images.tag | default $.Chart.AppVersion }}
{{- end }}

{{/* The account, the budget, and the Deployment up to its list of containers. */}}
{{- define "scrim.deployment" -}}
{{- $ := first . -}}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "scrim.metadata" . | nindent 2 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "scrim.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {{ include "scrim.selector" . }}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "scrim.metadata" . | nindent 2 }}
spec:
  replicas: {{ (get $.Values (last .)).replicas }}
  selector: {matchLabels: {{ include "scrim.selector" . }}}
  template:
    metadata:
      labels: {{ include "scrim.selector" . }}
      annotations: {{ toJson $.Values.podAnnotations }}
    spec:
      serviceAccountName: scrim-{{ last . }}
      securityContext: {runAsNonRoot: true, runAsUser: 65532, runAsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {{ include "scrim.selector" . }}}
      {{- range $key, $value := pick $.Values "priorityClassName" "nodeSelector" "tolerations" }}
      {{- if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      {{- with $.Values.images.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
{{- end }}

{{- define "scrim.confined" -}}
securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
{{- end }}

{{/* It serves on until every proxy has heard that the Pod is leaving its Service. */}}
{{- define "scrim.lingering" -}}
{{- if semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version -}}
lifecycle: {preStop: {sleep: {seconds: 5}}}
{{- end }}
{{- end }}

{{/* A container of scrim-controller, up to its own arguments. */}}
{{- define "scrim.container" -}}
{{- $ := first . -}}
name: scrim
image: {{ include "scrim.image" (list $ "controller") | quote }}
env:
  - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
  - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
resources: {{ toJson (get $.Values (last .)).resources }}
{{ include "scrim.confined" . }}
ports: [{name: http, containerPort: 8080}]
livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5, failureThreshold: 6}
readinessProbe: {httpGet: {path: /readyz, port: http}, timeoutSeconds: 5, periodSeconds: 2}
args:
  - --http-address={{ $.Values.bindAddress }}:8080
  - --lease-namespace={{ $.Release.Namespace }}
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
