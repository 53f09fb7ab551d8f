{{- /*
The Secrets have Agones's names and keys. The CA and the client's pair are stored in scrim-allocator-keys,
which no Pod mounts. An upgrade keeps what is stored, except that new names get a new certificate from the same CA.
*/}}
{{- define "scrim.allocatorSecret" }}
{{- $stored := lookup "v1" "Secret" .namespace .name }}
{{- if and $stored (ne (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $stored) .release) }}
  {{- fail (printf "the Secret %s/%s is not this release's, and matchmakers may depend on it; to use it, set allocator.generateTLS and allocator.generateClientTLS to false, and leave out allocator.clientCAs" .namespace .name) }}
{{- end }}
---
apiVersion: v1
kind: Secret
type: {{ ternary "kubernetes.io/tls" "Opaque" (hasKey .data "tls.key") }}
metadata:
  name: {{ .name }}
  namespace: {{ quote .namespace }}
  labels: {{ include "scrim.selector" (list "allocator") }}
  {{- if .keep }}
  annotations: {helm.sh/resource-policy: keep}
  {{- end }}
data: {{ toJson .data }}
{{- end }}

{{- if (.Values.allocator).enabled }}
{{- $values := include "scrim.values" (list . "allocator") | fromJson }}
{{- $namespace := $values.namespace | default .Release.Namespace }}
{{- $here := dict "release" .Release.Name "namespace" $namespace }}
{{- $server := and $values.generateTLS (not $values.disableTLS) }}
{{- $mutual := not (or $values.disableTLS $values.disableMTLS) }}
{{- $client := and $values.generateClientTLS $mutual }}
{{- if and (or $values.dnsNames $values.ipAddresses) (not $server) }}
  {{- fail "allocator.dnsNames and allocator.ipAddresses are for the certificate that the chart makes, which generateTLS=false or disableTLS turns off" }}
{{- end }}
{{- if and $values.clientCAs (not $mutual) }}
  {{- fail "allocator.clientCAs needs mutual TLS, which disableMTLS or disableTLS turns off" }}
{{- end }}
{{- $keys := (lookup "v1" "Secret" $namespace "scrim-allocator-keys").data | default dict }}
{{- $trusted := dict }}
{{- range $name, $pem := $values.clientCAs }}{{ $_ := set $trusted $name (b64enc $pem) }}{{ end }}

{{- if $server }}
  {{- if not (hasKey $keys "ca.key") }}
    {{- $ca := genCA "scrim-allocator-ca" 3650 }}
    {{- $keys = merge (dict "ca.crt" (b64enc $ca.Cert) "ca.key" (b64enc $ca.Key)) (omit $keys "server.names") }}
  {{- end }}
  {{- $service := include "scrim.allocatorService" . }}
  {{- $hosts := list $service (printf "%s.%s" $service $namespace) (printf "%s.%s.svc" $service $namespace) (printf "%s.%s.svc.cluster.local" $service $namespace) }}
  {{- $hosts = concat $hosts ($values.dnsNames | default list) | uniq }}
  {{- $addresses := append ($values.ipAddresses | default list) $values.service.loadBalancerIP | compact | uniq }}
  {{- $names := concat $hosts $addresses | join " " | b64enc }}
  {{- $serving := (lookup "v1" "Secret" $namespace "allocator-tls").data }}
  {{- $issuer := (lookup "v1" "Secret" $namespace "allocator-tls-ca").data }}
  {{- if or (ne (get $keys "server.names") $names) (not $serving) (not $issuer) }}
    {{- $pair := genSignedCert "scrim-allocator" $addresses $hosts 3650 (buildCustomCert (get $keys "ca.crt") (get $keys "ca.key")) }}
    {{- $serving = dict "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key) }}
    {{- $issuer = dict "tls-ca.crt" (get $keys "ca.crt") }}
    {{- $_ := set $keys "server.names" $names }}
  {{- end }}
  {{- /* Helm leaves these two, so that generateTLS=false hands them to the user. */}}
  {{- include "scrim.allocatorSecret" (merge (dict "name" "allocator-tls" "data" $serving "keep" true) $here) }}
  {{- include "scrim.allocatorSecret" (merge (dict "name" "allocator-tls-ca" "data" $issuer "keep" true) $here) }}
{{- end }}

{{- if $client }}
  {{- if not (hasKey $keys "client.key") }}
    {{- /* It signs itself and is no CA, so trusting it admits no other certificate. */}}
    {{- $pair := genSelfSignedCert "allocator-client.default" nil nil 3650 }}
    {{- $keys = merge (dict "client.crt" (b64enc $pair.Cert) "client.key" (b64enc $pair.Key)) $keys }}
  {{- end }}
  {{- if hasKey $trusted "allocator-client.default.crt" }}{{ fail "allocator.clientCAs: allocator-client.default.crt is the name of the certificate that the chart makes" }}{{ end }}
  {{- $_ := set $trusted "allocator-client.default.crt" (get $keys "client.crt") }}
  {{- range .Values.gameservers.namespaces }}
    {{- include "scrim.allocatorSecret" (merge (dict "name" "allocator-client.default" "namespace" . "data" (dict "tls.crt" (get $keys "client.crt") "tls.key" (get $keys "client.key"))) $here) }}
  {{- end }}
{{- end }}

{{- with $trusted }}
  {{- include "scrim.allocatorSecret" (merge (dict "name" "allocator-client-ca" "data" .) $here) }}
{{- end }}
{{- if or $server $client }}
  {{- include "scrim.allocatorSecret" (merge (dict "name" "scrim-allocator-keys" "data" $keys) $here) }}
{{- end }}
{{- end }}
