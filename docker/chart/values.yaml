images:
  # Where you have pushed scrim-controller and scrim-sidecar. Empty if the nodes have them already.
  registry: ""
  tag: ""  # By default, the chart's version.
  # Pins the images, whatever the tag names: {controller: "sha256:...", sidecar: "sha256:..."}.
  digests: {}
  # For Scrim's own Pods; see also gameservers.pullSecrets.
  pullSecrets: []

# Installs only what Agones does not own, and runs the controller with --dry-run.
standby: false
# For going back to Agones. An uninstall then leaves the allocation APIService and the allocator's Service.
handover: false

gameservers:
  # Each must exist. It gets the sidecar's account and the disruption budget.
  namespaces: [default]
  cloudProduct: auto
  minPort: 7000
  maxPort: 8000
  additionalPortRanges: {}  # voice: [9000, 9100]
  featureGates: ""
  account: agones-sdk
  accountAnnotations: {}  # By namespace.
  # In each namespace. A game Pod that names no account and no Secret pulls the sidecar with these.
  pullSecrets: []
  # More flags for both the controller and apiserver, such as --sidecar-memory-request=8Mi.
  args: []

controller:
  replicas: 2
  args: []
  resources: {requests: {cpu: 100m, memory: 128Mi}}

apiserver:
  replicas: 2
  # For a cluster whose kube-apiserver cannot reach Pods. Both ports must then be free on the nodes.
  hostNetwork: false
  port: 8081
  httpPort: 8080  # Probes and metrics.
  args: []
  resources: {requests: {cpu: 100m, memory: 128Mi}}

# The gRPC and REST service for matchmakers that do not use Kubernetes's API.
allocator:
  enabled: false
  # Of its Pods, Service and Secrets. It must exist. By default, the release's.
  namespace: ""
  replicas: 2
  # The Pods' ports. Each serves both protocols, and 0 opens no such port.
  restPort: 8443
  grpcPort: 8443
  httpPort: 8080  # Probes and metrics.
  args: []
  resources: {requests: {cpu: 100m, memory: 128Mi}}
  # Besides name and annotations, it takes the fields of a Service's spec, such as loadBalancerIP,
  # loadBalancerSourceRanges and ports. By default, port 443 leads to the Pods' port.
  service:
    name: agones-allocator
    type: ClusterIP
    annotations: {}
  # With either, whoever reaches the Service may allocate.
  disableMTLS: false
  disableTLS: false
  # Makes allocator-tls and allocator-tls-ca. If false, allocator-tls is yours to make.
  generateTLS: true
  # For that certificate, besides the Service's names and loadBalancerIP.
  dnsNames: []
  ipAddresses: []
  # Makes allocator-client.default in each of gameservers.namespaces, and trusts it.
  generateClientTLS: true
  # More to trust, as {studio.crt: PEM}. With neither, allocator-client-ca is yours to make.
  clientCAs: {}

certManager:
  # Otherwise Helm makes a certificate for ten years, and keeps it across upgrades.
  enabled: false
  # Its Secrets must hold ca.crt. By default, the chart makes a CA.
  issuerRef: {}

gateway:
  enabled: false
  replicas: 2
  # Whose Services are routed. The first is home, and "*" is all.
  namespaces: [default]
  endpointsSource: endpointslices
  gameserverDomain: gs
  # Secrets with certificates or keys, each mounted in /etc/scrim/secrets/NAME for `args` to name.
  secrets: []
  args: []
  resources: {requests: {cpu: 50m, memory: 64Mi}}
  externalServiceType: ClusterIP
  # By default Local for a LoadBalancer, which keeps the client's address, and otherwise Cluster.
  externalTrafficPolicy: ""
  accessLog: true
  # How long a Pod that is leaving may go on serving its requests and WebSockets.
  drainSeconds: 3600
  envoy:
    image: envoyproxy/envoy:distroless-v1.40.2
    args: [--concurrency, "2", --log-level, warn]
    maxHeapMiB: 2048  # Near it, Envoy refuses new requests. Keep it below a memory limit.
    resources: {requests: {cpu: 100m, memory: 128Mi}}

# On standby, none of this is installed.
metrics:
  annotations: true  # prometheus.io/scrape, port and path, on each Pod.
  # These two need the Prometheus Operator, which picks them by their labels.
  serviceMonitor: {enabled: false, interval: 30s, labels: {}}
  prometheusRule: {enabled: false, labels: {}}
  # A ConfigMap for Grafana. By default, its label is grafana_dashboard: "1".
  dashboard: {enabled: false, labels: {}}

bindAddress: 0.0.0.0  # Of Scrim's own Pods. "[::]" in an IPv6 cluster.

# Makes the PriorityClass scrim-system, for each component that names no other.
priorityClass:
  create: false
  value: 1000000

# The rest is for each of Scrim's own Pods. The same key under controller, apiserver, allocator or
# gateway replaces it for that component.
logLevel: ""  # debug, info, warn or error. By default, info.
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
nodeAffinity: {}
affinity: {}  # A nodeAffinity in it replaces the one above.
# By default, across nodes where possible. One without a labelSelector gets the component's.
topologySpreadConstraints: []
# {minAvailable: N}, {maxUnavailable: N} or {enabled: false}. By default, maxUnavailable is 1.
disruptionBudget: {}
