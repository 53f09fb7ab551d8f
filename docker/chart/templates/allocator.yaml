{{- if (.Values.allocator).enabled }}
{{- $this := list . "allocator" }}
{{- $values := include "scrim.values" $this | fromJson }}
{{- /* Each is a flag's stem, a volume, a folder and the end of a Secret's name. */}}
{{- $folders := list "tls" "client-ca" }}
{{- if $values.disableMTLS }}{{ $folders = list "tls" }}{{ end }}
{{- if $values.disableTLS }}{{ $folders = list }}{{ end }}
{{ include "scrim.deployment" $this }}
        - {{ include "scrim.container" $this | indent 10 | trim }}
            - {{ print "--bind-address=" (trimAll "[]" .Values.bindAddress) | quote }}
            - --http-port={{ $values.restPort | default -1 }}
            - --grpc-port={{ $values.grpcPort | default -1 }}
            - --readiness-shutdown-duration=18s
            - {{ print "--feature-gates=" .Values.gameservers.featureGates | quote }}
            {{- range list "tls" "client-ca" }}
            {{- if has . $folders }}
            - --{{ . }}-dir=/home/allocator/{{ . }}
            {{- else }}
            - --disable-{{ ternary "tls" "mtls" (eq . "tls") }}
            {{- end }}
            {{- end }}
            {{- range $values.args }}
            - {{ quote . }}
            {{- end }}
          command: [/usr/bin/scrim-allocator]
          {{- with $folders }}
          volumeMounts:
            {{- range . }}
            - {name: {{ . }}, mountPath: /home/allocator/{{ . }}, readOnly: true}
            {{- end }}
      volumes:
        {{- range . }}
        - {name: {{ . }}, secret: {secretName: allocator-{{ . }}}}
        {{- end }}
      {{- end }}
      terminationGracePeriodSeconds: 27
---
{{ include "scrim.clusterRole" $this }}
  - {apiGroups: [agones.dev], resources: [gameservers], verbs: [get, list, watch, patch]}
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
  # Warnings about a counter or a list that an allocation could not change.
  - {apiGroups: [""], resources: [events], verbs: [create]}

{{- $podPorts := include "scrim.allocatorPorts" . | fromJson | values }}
{{- $spec := omit $values.service "name" "annotations" }}
{{- if and $spec.loadBalancerIP (ne (toString $spec.type) "LoadBalancer") }}{{ fail "allocator.service.loadBalancerIP needs the type LoadBalancer" }}{{ end }}
{{- if not $spec.ports }}
  {{- if gt (len $podPorts) 1 }}{{ fail "allocator.restPort and allocator.grpcPort differ, so allocator.service.ports must say which port leads to each" }}{{ end }}
  {{- $_ := set $spec "ports" (list (dict "name" (ternary "https" "http" (has "tls" $folders)) "port" 443 "targetPort" (first $podPorts))) }}
{{- end }}
{{- range $spec.ports }}
  {{- if not (has .targetPort $podPorts) }}
    {{- fail (printf "allocator.service.ports: the targetPort %v is neither allocator.restPort nor allocator.grpcPort" .targetPort) }}
  {{- end }}
{{- end }}
{{- $annotations := $values.service.annotations | default dict }}
{{- if .Values.handover }}{{ $_ := set $annotations "helm.sh/resource-policy" "keep" }}{{ end }}
{{- if not .Values.standby }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "scrim.allocatorService" . | quote }}
  namespace: {{ include "scrim.namespace" $this }}
  labels: {{ include "scrim.selector" $this }}
  annotations: {{ toJson $annotations }}
spec: {{ merge (dict "selector" (include "scrim.allocatorSelector" . | fromYaml)) $spec (dict "type" "ClusterIP") | toJson }}
{{- end }}
{{- end }}
