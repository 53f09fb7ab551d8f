{{- /*
What running matches depend on, so Helm never deletes it: a CRD takes its objects with it, and an
account its Pods' tokens. The names are Agones's, so that either chart can take them from the other.
*/}}
{{- $keep := dict "helm.sh/resource-policy" "keep" }}
{{- $account := .Values.gameservers.account }}
{{- if not .Values.standby }}
{{- range (.Files.Get "files/crds.yaml" | fromYaml).items | required "files/crds.yaml is not a list of CRDs" }}
{{- $_ := set .metadata "annotations" $keep }}
{{- if semverCompare "<1.30.0-0" $.Capabilities.KubeVersion.Version }}
{{- $_ := unset (first .spec.versions) "selectableFields" }}
{{- end }}
---
{{ toYaml . }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: {{ quote $account }}, annotations: {{ toJson $keep }}}
rules:
  - {apiGroups: [agones.dev], resources: [gameservers], verbs: [list, watch, patch]}
  # Only Agones's sidecars patch Events.
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
{{- range .Values.gameservers.namespaces }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ quote $account }}
  namespace: {{ quote . }}
  annotations: {{ merge dict $keep (get $.Values.gameservers.accountAnnotations . | default dict) | toJson }}
{{- with $.Values.gameservers.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: {{ $account }}-access, namespace: {{ quote . }}, annotations: {{ toJson $keep }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $account }}}
subjects: [{kind: ServiceAccount, name: {{ quote $account }}, namespace: {{ quote . }}}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: agones-gameserver-safe-to-evict-false, namespace: {{ quote . }}, annotations: {{ toJson $keep }}}
spec:
  maxUnavailable: 0%
  selector: {matchLabels: {agones.dev/safe-to-evict: "false"}}
{{- end }}
{{- end }}
