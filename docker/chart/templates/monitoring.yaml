{{- /* On standby, the controller would report each of Agones's Fleets a second time. */}}
{{- $metrics := ternary dict (.Values.metrics | default dict) .Values.standby }}
{{- $labels := dict "app.kubernetes.io/name" "scrim" }}
{{- if ($metrics.serviceMonitor).enabled }}
{{- $namespaces := list }}
{{- range $component := list "controller" "apiserver" "allocator" "gateway" }}
{{- $this := list $ $component }}
{{- $values := include "scrim.values" $this | fromJson }}
{{- if or (has $component (list "controller" "apiserver")) $values.enabled }}
{{- $namespaces = append $namespaces ($values.namespace | default $.Release.Namespace) }}
---
apiVersion: v1
kind: Service
metadata:
  name: scrim-{{ $component }}-metrics
  namespace: {{ include "scrim.namespace" $this }}
  labels: {{ merge (dict "scrim.dev/metrics" "true") (include "scrim.selector" $this | fromYaml) | toJson }}
spec:
  clusterIP: None
  selector: {{ include "scrim.selector" $this }}
  ports:
    - {name: metrics, port: {{ $values.httpPort }}}
    {{- if eq $component "gateway" }}
    - {name: envoy-metrics, port: 9102}
    {{- end }}
{{- end }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: scrim
  namespace: {{ quote .Release.Namespace }}
  labels: {{ merge dict $labels ($metrics.serviceMonitor.labels | default dict) | toJson }}
spec:
  namespaceSelector: {matchNames: {{ uniq $namespaces | toJson }}}
  selector: {matchLabels: {app.kubernetes.io/name: scrim, scrim.dev/metrics: "true"}}
  endpoints:
    {{- range list "metrics" "envoy-metrics" }}
    - port: {{ . }}
      interval: {{ $metrics.serviceMonitor.interval | default "30s" }}
      # Otherwise a Fleet's `namespace` is renamed, and replaced by the Pod's.
      honorLabels: true
      # The Pod's labels and name, as the usual job for prometheus.io annotations gives them.
      relabelings:
        - {action: labelmap, regex: __meta_kubernetes_pod_label_(.+)}
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_name], targetLabel: kubernetes_pod_name}
    {{- end }}
{{- end }}

{{- if ($metrics.prometheusRule).enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: scrim
  namespace: {{ quote .Release.Namespace }}
  labels: {{ merge dict $labels ($metrics.prometheusRule.labels | default dict) | toJson }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}

{{- if ($metrics.dashboard).enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: scrim-dashboard
  namespace: {{ quote .Release.Namespace }}
  labels: {{ merge dict $labels ($metrics.dashboard.labels | default (dict "grafana_dashboard" "1")) | toJson }}
data:
  scrim.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
