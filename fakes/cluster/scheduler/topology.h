#pragma once

#include <span>
#include <vector>

#include "fakes/cluster/scheduler/snapshot.h"

// Counts of Pods by topology domain, which the spread and affinity plugins share.
namespace scrim::fakes {

/// A number of Pods for each value of one node label.
struct DomainCounts {
  const TopologyDomains* domains = nullptr;
  std::vector<int> counts;

  bool Covers(const NodeInfo& node) const {
    return domains->of_node[node.index] != TopologyDomains::kNone;
  }

  /// 0 for a node without the label.
  int At(const NodeInfo& node) const {
    return Covers(node) ? counts[domains->of_node[node.index]] : 0;
  }
};

inline DomainCounts SumByDomain(const TopologyDomains& domains, const std::vector<int>& on_node) {
  DomainCounts sums{&domains, std::vector<int>(domains.count)};
  for (std::size_t i = 0; i < on_node.size(); ++i) {
    if (domains.of_node[i] != TopologyDomains::kNone) sums.counts[domains.of_node[i]] += on_node[i];
  }
  return sums;
}

/// Whether the node has the labels of all of the constraints.
inline bool IsInAllDomains(std::span<const TopologyDomains* const> all, const NodeInfo& node) {
  return std::ranges::none_of(all, [&node](const TopologyDomains* domains) {
    return domains->of_node[node.index] == TopologyDomains::kNone;
  });
}

/// Whether the node's Pods count towards a spread constraint of `pod`.
inline bool CountsForSpread(const SpreadConstraint& constraint, const PodConstraints& pod,
                            const NodeInfo& node) {
  return (!constraint.honors_node_affinity || !pod.SelectsNodes() || pod.Selects(*node.node)) &&
         (!constraint.honors_taints || pod.FindRepellingTaint(*node.node) == nullptr);
}

/// Unlike an affinity term's, an empty selector here counts no Pod.
inline PodMatcher SpreadMatcher(const SpreadConstraint& constraint, const RunnablePod& pod) {
  PodAffinityTerm term = constraint.term;
  if (term.selector && term.selector->requirements.empty() && term.match_label_keys.empty())
    term.selector.reset();
  return PodMatcher({&term, 1}, pod).WithoutTerminating();
}

}  // namespace scrim::fakes
