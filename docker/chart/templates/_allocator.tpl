{{/* Each takes $. */}}

{{/* The same as in values.yaml, for an upgrade that reuses the values of a chart without them. */}}
{{- define "scrim.allocatorDefaults" -}}
replicas: 2
restPort: 8443
grpcPort: 8443
resources: {requests: {cpu: 100m, memory: 128Mi}}
service: {}
generateTLS: true
generateClientTLS: true
{{- end }}

{{/* Agones's allocator Pods have this label too, so one Service leads to both during a takeover. */}}
{{- define "scrim.allocatorSelector" -}}
{multicluster.agones.dev/role: allocator}
{{- end }}

{{- define "scrim.allocatorService" -}}
{{ ((.Values.allocator).service).name | default "agones-allocator" }}
{{- end }}

{{/* The Pods' ports for matchmakers, as JSON, by name. */}}
{{- define "scrim.allocatorPorts" -}}
{{- $values := include "scrim.values" (list . "allocator") | fromJson }}
{{- $ports := dict }}
{{- with $values.restPort }}{{ $_ := set $ports "rest" . }}{{ end }}
{{- if and $values.grpcPort (ne $values.grpcPort $values.restPort) }}{{ $_ := set $ports "grpc" $values.grpcPort }}{{ end }}
{{- if not $ports }}{{ fail "allocator.restPort and allocator.grpcPort are both 0, so it would serve nothing" }}{{ end }}
{{- if has $values.httpPort (values $ports) }}{{ fail "allocator.httpPort is for probes and metrics, and must differ from restPort and grpcPort" }}{{ end }}
{{- toJson $ports }}
{{- end }}
