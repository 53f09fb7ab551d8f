#pragma once

#include <deque>
#include <map>

#include "fakes/cluster/node_pools/node_group.h"
#include "fakes/cluster/node_pools/trial_placement.h"

namespace scrim::fakes {

/// Cluster Autoscaler adds no node for a Pod below this priority, and keeps none for it.
inline constexpr int kExpendableBelowPriority = -10;

/// The half of Cluster Autoscaler that finds unneeded nodes, drains them and deletes them.
class ScaleDown : NonCopyable {
 public:
  ScaleDown(Env env, ApiServer& server, Snapshot& snapshot)
      : runtime_(env.runtime), client_(env, server, "cluster-autoscaler"), snapshot_(snapshot) {}

  /// Marks the nodes that are unneeded now. With `may_remove`, it starts to remove those that have
  /// been so for long enough.
  void Scan(const std::deque<NodeGroup>& groups, bool may_remove);

 private:
  using SharedPods = std::vector<std::shared_ptr<const RunnablePod>>;

  struct Removal {
    Time started;
    bool needs_drain = false;
    std::set<std::string> evicted_uids;
    Timer timer;
  };

  bool IsUnneeded(const NodeInfo& node, TrialPlacement& trial);
  SharedPods PodsToMove(const NodeInfo& node) const;
  bool HoldsItsNode(const RunnablePod& pod) const;
  void RemoveDueNodes(const NodeGroup& group);
  void ContinueRemoval(const std::string& name);
  void SetTaint(const std::string& node, const char* key, const char* effect) const;

  Runtime& runtime_;
  DirectClient client_;
  Snapshot& snapshot_;
  std::map<std::string, Time> unneeded_since_;
  std::map<std::string, Time> recheck_at_;  // Of nodes that could not go.
  std::map<std::string, Removal> removals_;
};

}  // namespace scrim::fakes
