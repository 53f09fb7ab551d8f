{{- if not .Values.standby }}
{{- /* The old group ranks below the CRDs', so that `kubectl get gameservers` stays v1. */}}
{{- range $name, $priority := dict "v1.allocation.agones.dev" 1000 "v1alpha1.stable.agones.dev" 100 }}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: {{ $name }}
  {{- $annotations := (include "scrim.caAnnotations" $ | fromYaml).annotations | default dict }}
  {{- if and $.Values.handover (eq $name "v1.allocation.agones.dev") }}{{ $_ := set $annotations "helm.sh/resource-policy" "keep" }}{{ end }}
  annotations: {{ toJson $annotations }}
spec:
  version: {{ (splitn "." 2 $name)._0 }}
  group: {{ (splitn "." 2 $name)._1 }}
  groupPriorityMinimum: {{ $priority }}
  versionPriority: 15
  service: {namespace: {{ quote $.Release.Namespace }}, name: scrim-apiserver}
  {{ include "scrim.caBundle" $ }}
{{- end }}
{{- end }}
