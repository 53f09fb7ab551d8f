{{- if (.Values.priorityClass).create }}
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: scrim-system}
value: {{ .Values.priorityClass.value | default 1000000 | int }}
description: Scrim's own Pods, which game servers depend on.
{{- end }}
