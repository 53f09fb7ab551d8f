#pragma once

#include <compare>
#include <string>

namespace scrim::kube {

/// A collection in the API, as in `/apis/<group>/<version>/<plural>`.
struct Resource {
  std::string group;  // Empty for the core group.
  std::string version;
  std::string plural;
  std::string kind;
  bool namespaced = true;

  std::string ApiVersion() const { return group.empty() ? version : group + "/" + version; }

  /// `/api/v1` or `/apis/apps/v1`.
  std::string GroupPath() const { return (group.empty() ? "/api/" : "/apis/") + ApiVersion(); }

  /// `deployments.apps`, which is the same for every version.
  std::string Name() const { return group.empty() ? plural : plural + "." + group; }

  bool Is(const Resource& other) const { return plural == other.plural && group == other.group; }
};

inline const Resource kConfigMaps{"", "v1", "configmaps", "ConfigMap"};
inline const Resource kDaemonSets{"apps", "v1", "daemonsets", "DaemonSet"};
inline const Resource kDeployments{"apps", "v1", "deployments", "Deployment"};
inline const Resource kDisruptionBudgets{"policy", "v1", "poddisruptionbudgets",
                                         "PodDisruptionBudget"};
inline const Resource kEndpoints{"", "v1", "endpoints", "Endpoints"};
inline const Resource kEndpointSlices{"discovery.k8s.io", "v1", "endpointslices", "EndpointSlice"};
inline const Resource kEvents{"", "v1", "events", "Event"};
inline const Resource kJobs{"batch", "v1", "jobs", "Job"};
inline const Resource kLeases{"coordination.k8s.io", "v1", "leases", "Lease"};
inline const Resource kLimitRanges{"", "v1", "limitranges", "LimitRange"};
inline const Resource kMutatingWebhooks{"admissionregistration.k8s.io", "v1",
                                        "mutatingwebhookconfigurations",
                                        "MutatingWebhookConfiguration", false};
inline const Resource kNamespaces{"", "v1", "namespaces", "Namespace", false};
inline const Resource kNodes{"", "v1", "nodes", "Node", false};
inline const Resource kPods{"", "v1", "pods", "Pod"};
inline const Resource kPriorityClasses{"scheduling.k8s.io", "v1", "priorityclasses",
                                       "PriorityClass", false};
inline const Resource kQuotas{"", "v1", "resourcequotas", "ResourceQuota"};
inline const Resource kRuntimeClasses{"node.k8s.io", "v1", "runtimeclasses", "RuntimeClass", false};
inline const Resource kScales{"autoscaling", "v1", "scales", "Scale"};
inline const Resource kSecrets{"", "v1", "secrets", "Secret"};
inline const Resource kServiceAccounts{"", "v1", "serviceaccounts", "ServiceAccount"};
inline const Resource kServices{"", "v1", "services", "Service"};
inline const Resource kStatefulSets{"apps", "v1", "statefulsets", "StatefulSet"};

/// Names one object of a known resource.
struct Key {
  std::string ns;  // Empty for a resource without namespaces.
  std::string name;

  std::string ToString() const { return ns.empty() ? name : ns + "/" + name; }
  bool operator==(const Key&) const = default;
  std::strong_ordering operator<=>(const Key& other) const {
    return (ns == other.ns ? name.compare(other.name) : ns.compare(other.ns)) <=> 0;
  }
};

}  // namespace scrim::kube
