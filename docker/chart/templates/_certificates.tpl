{{/*
The data of the Secret scrim-NAME, for (list $ NAME): what the cluster has, or else a new CA and a
certificate from it. It is remembered in .Values, so that every template of one run gets the same.
*/}}
{{- define "scrim.keys" -}}
{{- $ := first . }}
{{- $name := print "scrim-" (last .) }}
{{- if not (hasKey $.Values $name) }}
  {{- $stored := (lookup "v1" "Secret" $.Release.Namespace $name).data }}
  {{- if not $stored }}
    {{- $host := printf "%s.%s.svc" $name $.Release.Namespace }}
    {{- $ca := genCA (print $name "-ca") 3650 }}
    {{- $pair := genSignedCert $name nil (list $host) 3650 $ca }}
    {{- $stored = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key) }}
  {{- end }}
  {{- $_ := set $.Values $name $stored }}
{{- end }}
{{- get $.Values $name | toJson }}
{{- end }}

{{- define "scrim.secret" -}}
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata: {{- include "scrim.metadata" . | nindent 2 }}
data: {{ include "scrim.keys" . }}
{{- end }}

{{/* Whatever calls apiserver gets its CA by one of these two. Each takes $. */}}
{{- define "scrim.caAnnotations" -}}
{{- if .Values.certManager.enabled -}}
annotations: {cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/scrim-apiserver}
{{- end }}
{{- end }}

{{- define "scrim.caBundle" -}}
{{- if not .Values.certManager.enabled -}}
caBundle: {{ get (include "scrim.keys" (list . "apiserver") | fromJson) "ca.crt" }}
{{- end }}
{{- end }}
