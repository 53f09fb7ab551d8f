{{- define "scrim.webhook" -}}
admissionReviewVersions: [v1]
sideEffects: None
clientConfig:
  service: {namespace: {{ quote (first .).Release.Namespace }}, name: scrim-apiserver, path: {{ last . }}}
  {{ include "scrim.caBundle" (first .) }}
{{- end }}

{{- if not .Values.standby }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: scrim
  {{ include "scrim.caAnnotations" . }}
webhooks:
  - name: gameservers.scrim.dev
    rules:
      - {apiGroups: [agones.dev], apiVersions: [v1], resources: [gameservers], operations: [CREATE]}
      - {apiGroups: [agones.dev], apiVersions: [v1], resources: [fleets, gameserversets], operations: [CREATE, UPDATE]}
      - {apiGroups: [autoscaling.agones.dev], apiVersions: [v1], resources: [fleetautoscalers], operations: [CREATE, UPDATE]}
    {{- include "scrim.webhook" (list . "/validate") | nindent 4 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zzz-scrim  # It must run after Autopilot's own, which pick the host ports.
  {{ include "scrim.caAnnotations" . }}
webhooks:
  - name: gameservers.scrim.dev
    rules:
      - {apiGroups: [agones.dev], apiVersions: [v1], resources: [gameservers, fleets], operations: [CREATE]}
      - {apiGroups: [autoscaling.agones.dev], apiVersions: [v1], resources: [fleetautoscalers], operations: [CREATE]}
    {{- include "scrim.webhook" (list . "/mutate") | nindent 4 }}
  - name: passthrough.scrim.dev
    rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
    objectSelector: {matchLabels: {agones.dev/port: autopilot-passthrough}}
    {{- include "scrim.webhook" (list . "/mutate") | nindent 4 }}
{{- end }}
