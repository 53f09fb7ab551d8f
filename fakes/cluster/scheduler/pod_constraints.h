#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fakes/cluster/scheduler/schedulable_node.h"
#include "kube/selector.h"
#include "model/port.h"

namespace scrim::fakes {

struct Toleration {
  std::string key;                   // Empty for any.
  std::optional<std::string> value;  // Nothing for any.
  TaintEffect effect = TaintEffect::kAny;
  std::optional<Duration> duration;

  bool Tolerates(const Taint& taint) const {
    return (effect == TaintEffect::kAny || effect == taint.effect) &&
           (key.empty() || key == taint.key) && (!value || value == taint.value);
  }
};

struct NodeSelectorTerm {
  kube::Selector labels;
  kube::Selector fields;
  int weight = 0;

  /// An empty term matches no node.
  bool Matches(const SchedulableNode& node) const;
};

/// Other Pods, and the node label by which their places are compared.
struct PodAffinityTerm {
  std::optional<kube::Selector> selector;  // Nothing matches no Pod.
  Strings match_label_keys;
  Strings mismatch_label_keys;
  Strings namespaces;
  std::optional<kube::Selector> namespace_selector;
  std::string topology_key;
  int weight = 0;  // Of a preference. Below 0 for anti-affinity.
};

struct SpreadConstraint {
  PodAffinityTerm term;
  int max_skew = 1;
  int min_domains = 1;
  bool honors_node_affinity = true;
  bool honors_taints = false;
};

struct HostPortClaim {
  model::Port port;
  std::string address;  // Empty for all of the node's.
};

/// What in a Pod's spec decides where it may run. Amounts are in thousandths.
struct PodConstraints {
  std::int64_t cpu = 0;
  std::int64_t memory = 0;
  ResourceList other_requests;
  /// For the scores, a container without a request counts as having a small one.
  std::int64_t scored_cpu = 0;
  std::int64_t scored_memory = 0;
  std::vector<HostPortClaim> host_ports;
  Strings images;

  std::vector<Toleration> tolerations;
  kube::Selector node_selector;
  std::vector<NodeSelectorTerm> required_nodes;
  std::vector<NodeSelectorTerm> preferred_nodes;

  std::vector<PodAffinityTerm> required_affinity;
  std::vector<PodAffinityTerm> required_anti_affinity;
  std::vector<PodAffinityTerm> preferred_pods;
  std::vector<SpreadConstraint> required_spread;
  std::vector<SpreadConstraint> preferred_spread;

  int priority = 0;
  bool preempts = true;
  bool gated = false;

  bool Tolerates(const Taint& taint) const;

  /// The first taint that keeps the Pod from being placed on the node, or null.
  const Taint* FindRepellingTaint(const SchedulableNode& node) const;

  /// How long the Pod may stay under the node's NoExecute taints. Nothing if for ever.
  std::optional<Duration> TimeUntilEviction(const SchedulableNode& node) const;

  bool SelectsNodes() const {
    return !node_selector.requirements.empty() || !required_nodes.empty();
  }

  /// Whether the node passes `nodeSelector` and the required node affinity.
  bool Selects(const SchedulableNode& node) const;
};

PodConstraints ReadPodConstraints(const Field& pod_spec);

}  // namespace scrim::fakes
