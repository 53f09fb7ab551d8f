{{/* Each takes (list $ COMPONENT). */}}

{{- define "scrim.subjects" -}}
subjects: [{kind: ServiceAccount, name: scrim-{{ last . }}, namespace: {{ include "scrim.namespace" . }}}]
{{- end }}

{{/* A bound ClusterRole, up to its rules. */}}
{{- define "scrim.clusterRole" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: scrim-{{ last . }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: scrim-{{ last . }}}
{{ include "scrim.subjects" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: scrim-{{ last . }}}
rules:
{{- end }}

{{- define "scrim.leaseRole" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "scrim.metadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: scrim-{{ last . }}}
{{ include "scrim.subjects" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "scrim.metadata" . | nindent 2 }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update, patch]}
{{- end }}

{{/* Takes $. Autopilot is known by its webhooks. */}}
{{- define "scrim.detectionRule" -}}
{{- if eq .Values.gameservers.cloudProduct "auto" -}}
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations]
  resourceNames:
    - workload-defaulter.config.common-webhooks.networking.gke.io
    - sasecret-redacter.config.common-webhooks.networking.gke.io
  verbs: [get]
{{- end }}
{{- end }}
