#include "model/crds.h"
#include "scenarios/simulation/redaction.h"

namespace scrim::scenarios {

// A rule is a map from each key to the rule of its value, or to that rule's name. A key without a
// value is shown whole, and the rule of a list is that of its items. Other keys follow `$else`, or
// are hidden. If the map has one of the values in `$if`, the rule is `$then` instead; if not, it is
// `$otherwise` where that is given. `$numbers` hides numbers too, and `$query` hides only what
// follows a `?`. `$url` replaces a valid URL with a valid one. `$bundle` leaves out a valid
// `caBundle`, since the API would refuse its placeholder.
//
// The kinds that Scrim knows share one rule, as their keys mean the same in each.
const Json& RedactionRules() {
  static const Json kRules = model::ParseBuiltInYaml(R"yaml(
hidden: {}
# Where people forget the quotes around a PIN.
secret: {$numbers: true, $else: secret}
url: {$url: true}

object:
  $otherwise: &anyObject {apiVersion, kind, metadata: metadata}
  # A template has no version.
  $if: {apiVersion: [null, v1, apps/v1, batch/v1, coordination.k8s.io/v1, discovery.k8s.io/v1,
                     policy/v1, node.k8s.io/v1, scheduling.k8s.io/v1, apiextensions.k8s.io/v1,
                     agones.dev/v1, allocation.agones.dev/v1,
                     autoscaling.agones.dev/v1, stable.agones.dev/v1alpha1]}
  $then: {
    <<: *anyObject, type, spec: spec, status: status, items: object,
    data: secret, stringData: secret, binaryData: secret,
    addressType, endpoints, ports, subsets, handler, overhead, preemptionPolicy, scheduling,
    action, eventTime, firstTimestamp, involvedObject, lastTimestamp, message, reason,
    reportingComponent, source,
    $if: {kind: [CustomResourceDefinition]},
    $then: {<<: *anyObject, status, spec: {conversion: {strategy}, $else: null}}}

metadata: {
  annotations: annotations, creationTimestamp, deletionTimestamp, finalizers, generateName, labels,
  managedFields, name, namespace, ownerReferences, resourceVersion, selfLink, uid}

annotations: {
  $else: secret,
  agones.dev/container, agones.dev/container-passthrough-port-assignment, agones.dev/dev-address,
  agones.dev/errored-at, agones.dev/last-allocated, agones.dev/ready-container-id,
  agones.dev/sdk-version,
  stable.agones.dev/container, stable.agones.dev/dev-address, stable.agones.dev/errored-at,
  stable.agones.dev/last-allocated, stable.agones.dev/ready-container-id,
  stable.agones.dev/sdk-version,
  scrim.dev/ended-because, scrim.dev/gateway-port, scrim.dev/grant, scrim.dev/grants,
  scrim.dev/idempotency-key, scrim.dev/ports, scrim.dev/scale-down-delay, scrim.dev/scale-up,
  scrim.dev/sdk-batch,
  scrim.dev/failing-because, scrim.dev/hold-failing-rollout, scrim.dev/leave-cordoned-nodes,
  scrim.dev/previous-template-until, scrim.dev/trial-period,
  kuscia.secretflow/access-domain, kuscia.secretflow/port-scope, kuscia.secretflow/protocol,
  kuscia.secretflow/ready-time,
  autopilot.gke.io/host-port-assignment, autopilot.gke.io/primary-container,
  cluster-autoscaler.kubernetes.io/safe-to-evict}

spec: {
  # Of Agones's kinds.
  allocationOverflow: metadata, container, counters, eviction, fleetName, health, lists,
  metadata: metadata, multiClusterSetting, policy: policy, portPolicy, ports, preferred, priorities,
  protocol, required, scheduling, sdkServer, selectors, strategy, sync, template: object,
  # Of a Service.
  clusterIP, clusterIPs, externalIPs, externalName, externalTrafficPolicy, internalTrafficPolicy,
  ipFamilies, ipFamilyPolicy, selector, sessionAffinity, trafficDistribution, type,
  # Of a Node, Namespace, Lease, ResourceQuota or PodDisruptionBudget.
  acquireTime, finalizers, hard, holderIdentity, maxUnavailable, minAvailable, podCIDR, podCIDRs,
  renewTime, scopes, scopeSelector, taints,
  # Of a LimitRange, StatefulSet, DaemonSet or Job.
  completionMode, limits, persistentVolumeClaimRetentionPolicy, podManagementPolicy,
  podReplacementPolicy, serviceName, updateStrategy,
  volumeClaimTemplates: {apiVersion, kind, metadata: metadata, spec},
  # Of a Pod.
  affinity, containers: container, dnsPolicy, ephemeralContainers: container, hostname,
  imagePullSecrets, initContainers: container, nodeName, nodeSelector, os, overhead,
  preemptionPolicy, priorityClassName, readinessGates, resources, restartPolicy, runtimeClassName,
  schedulerName, schedulingGates, securityContext, serviceAccount, serviceAccountName, subdomain,
  tolerations, topologySpreadConstraints, volumes: volume}

policy: {
  type, buffer, counter, list, id, chain: policy, schedule: {policy: policy, $else: null},
  webhook: {$bundle: true, service: {name, namespace}, url: url}}

container:
  <<: &container {
    args: secret, command: secret, env: variable, envFrom, image, imagePullPolicy,
    lifecycle: {postStart: probe, preStop: probe, stopSignal}, livenessProbe: probe, name, ports,
    readinessProbe: probe, resizePolicy, resources, restartPolicy, restartPolicyRules,
    securityContext, startupProbe: probe, terminationMessagePath, terminationMessagePolicy,
    volumeDevices, volumeMounts}
  # A restored sidecar runs by its arguments and these variables.
  $if: {name: [agones-gameserver-sidecar]}
  $then:
    <<: *container
    args:
    env:
      $if: {name: [FEATURE_GATES, GAMESERVER_NAME, JOURNAL_FOLDER, LOG_LEVEL, POD_NAMESPACE,
                   REQUEST_RATE_LIMIT, REQUESTS_RATE_LIMIT]}
      $then:
      <<: &variable {name, value: secret, valueFrom}

variable: {<<: *variable, $if: {name: [AGONES_SDK_GRPC_PORT, AGONES_SDK_HTTP_PORT]}, $then: null}

probe:
  exec: secret
  tcpSocket: {port}
  httpGet:
    <<: &request {httpHeaders: {name, value: secret}, port, scheme}
    $if: {path: [/gshealthz, /healthz]}
    $then: {<<: *request, path}

volume: {
  name, configMap, csi: {driver}, downwardAPI, emptyDir, hostPath, persistentVolumeClaim, projected,
  secret, ephemeral: {volumeClaimTemplate: {metadata: metadata, spec}}}

status: {
  address, addresses, counters, eviction, gameServer: object, gameServerName, lastAppliedPolicy,
  lastScaleTime, lists, metadata: metadata, nodeName, players, ports, reservedUntil, source, state,
  allocatable, capacity, conditions, hard, loadBalancer, phase, used,
  containerStatuses: containerStatus, ephemeralContainerStatuses: containerStatus, hostIP, hostIPs,
  initContainerStatuses: containerStatus, nominatedNodeName, podIP, podIPs, qosClass, reason,
  startTime, completionTime, currentRevision, updateRevision}

containerStatus: {
  allocatedResources, containerID, image, imageID, name, resources, volumeMounts,
  state: &state {$else: {containerID, finishedAt, reason, startedAt}}, lastState: *state}

sdkReply: {$else: null, result: sdkReply, object_meta: {annotations: annotations, $else: null}}

# What `patch` and `expect` hold follows the rule of their `ref`.
step:
  $else:
  apply: object
  allocate: {$else: null, spec: spec, has: object}
  load: {$else: null, spec: spec, release: sdkCall}
  request: {$else: null, headers: headers, path: {$query: true}}
  sdk: sdkCall

sdkCall:
  $else:
  has: sdkReply
  $if: {call: [set-annotation]}
  $then: {$else: null, args: {key, value: secret}}

headers: {$else: secret, content-type, Content-Type, kuscia-source, Kuscia-Source, KUSCIA-SOURCE}
)yaml");
  return kRules;
}

}  // namespace scrim::scenarios
