{{- if not .Values.certManager.enabled }}
{{- if .Values.certManager.issuerRef }}{{ fail "certManager.issuerRef needs certManager.enabled" }}{{ end }}
{{ include "scrim.secret" (list . "apiserver") }}
{{- else }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "scrim.metadata" (list . "apiserver") | nindent 2 }}
spec:
  secretName: scrim-apiserver-issued
  dnsNames: [scrim-apiserver.{{ .Release.Namespace }}.svc]
  issuerRef: {{ .Values.certManager.issuerRef | default (dict "name" "scrim-ca") | toJson }}
{{- if not .Values.certManager.issuerRef }}
---
# With a CA between, a renewal changes nothing that the callers must trust.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "scrim.metadata" (list . "ca") | nindent 2 }}
spec: {ca: {secretName: scrim-ca}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "scrim.metadata" (list . "ca") | nindent 2 }}
spec: {isCA: true, commonName: scrim-ca, secretName: scrim-ca, duration: 87600h, issuerRef: {name: scrim-root}}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "scrim.metadata" (list . "root") | nindent 2 }}
spec: {selfSigned: {}}
{{- end }}
{{- end }}
