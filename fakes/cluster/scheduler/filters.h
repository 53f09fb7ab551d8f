#pragma once

#include <vector>

#include "fakes/cluster/scheduler/topology.h"

namespace scrim::fakes {

/// kube-scheduler's filter plugins, for one Pod and the snapshot as it is at construction.
class Filters : NonCopyable {
 public:
  /// Both outlive it.
  Filters(Snapshot& snapshot, const RunnablePod& pod);

  bool Pass(const NodeInfo& node) const;

  /// What the first filter that the node fails says, in kube-scheduler's words.
  Strings ReasonsAgainst(const NodeInfo& node) const;

  /// Whether the node fails a filter that no eviction can change.
  bool IsRuledOut(const NodeInfo& node) const;

  /// Whether the node fails every Pod with this one's requests, tolerations and node affinity.
  bool RejectsAllAlike(const NodeInfo& node) const {
    return IsRuledOut(node) || !NodeResourcesFit(node, nullptr);
  }

 private:
  struct Spread {
    DomainCounts matches;
    int most_allowed = 0;  // Before this Pod joins the domain.
  };

  void PrepareSpread(Snapshot& snapshot, const RunnablePod& pod);
  void PrepareAffinity(Snapshot& snapshot, const RunnablePod& pod);
  bool RunAll(const NodeInfo& node, Strings* reasons) const;

  // Each returns whether the node passes. If not, it adds to `reasons`, unless that is null.
  bool NodeUnschedulable(const NodeInfo& node, Strings* reasons) const;
  bool TaintToleration(const NodeInfo& node, Strings* reasons) const;
  bool NodeAffinity(const NodeInfo& node, Strings* reasons) const;
  bool NodePorts(const NodeInfo& node, Strings* reasons) const;
  bool NodeResourcesFit(const NodeInfo& node, Strings* reasons) const;
  bool PodTopologySpread(const NodeInfo& node, Strings* reasons) const;
  bool InterPodAffinity(const NodeInfo& node, Strings* reasons) const;

  const PodConstraints& pod_;
  std::vector<Spread> spread_;
  std::vector<DomainCounts> attracting_;
  bool starts_its_group_ = false;  // It matches its own affinity, and no placed Pod does.
  std::vector<DomainCounts> avoided_;
  std::vector<DomainCounts> repelling_;  // Pods whose anti-affinity matches this one.
};

}  // namespace scrim::fakes
