{{- $this := list . "controller" }}
{{ include "scrim.deployment" $this }}
        - {{ include "scrim.container" $this | indent 10 | trim }}
            - --enable=gameservers
            {{- if .Values.standby }}
            - --dry-run
            {{- end }}
            {{- include "scrim.gameServerArgs" . | nindent 12 }}
            {{- range .Values.controller.args }}
            - {{ quote . }}
            {{- end }}
---
{{ include "scrim.clusterRole" $this }}
  - {apiGroups: [agones.dev], resources: [gameservers, gameserversets], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [agones.dev], resources: [fleets], verbs: [get, list, watch]}
  - {apiGroups: [agones.dev], resources: [fleets/scale, fleets/status, gameserversets/status], verbs: [patch]}
  - {apiGroups: [agones.dev], resources: [gameservers/finalizers, gameserversets/finalizers, fleets/finalizers], verbs: [update]}
  - {apiGroups: [autoscaling.agones.dev], resources: [fleetautoscalers], verbs: [list, watch]}
  - {apiGroups: [autoscaling.agones.dev], resources: [fleetautoscalers/status], verbs: [patch]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [agones-controller-lock], verbs: [get, list, watch]}
  {{- include "scrim.detectionRule" . | nindent 2 }}
---
{{ include "scrim.leaseRole" $this }}
