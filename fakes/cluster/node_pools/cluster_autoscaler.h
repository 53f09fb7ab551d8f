#pragma once

#include <deque>
#include <vector>

#include "fakes/cluster/node_agents.h"
#include "fakes/cluster/node_pools/scale_down.h"

namespace scrim::fakes {

/// Makes the pools' nodes, and keeps each pool that has a `max` as Cluster Autoscaler does with its
/// default flags.
class ClusterAutoscaler : NonCopyable {
 public:
  ClusterAutoscaler(Env env, ApiServer& server, NodeAgents& agents,
                    const std::vector<NodePool>& pools);

  const std::deque<NodeGroup>& groups() const { return groups_; }

  /// It decides nothing more. Nodes that are starting or being removed go on.
  void Stop() { scan_ = {}; }

 private:
  void OnPod(const RunnablePod* before, const RunnablePod* after);
  void Scan();
  bool GrowToMinimum();
  bool GrowForPendingPods();

  Runtime& runtime_;
  const ObjectStore& store_;
  NodeAgents& agents_;
  int addresses_used_ = 0;
  std::deque<NodeGroup> groups_;
  ScaleDown scale_down_;
  std::map<kube::Key, Time> unbound_since_;
  Time no_removal_until_;
  Handle pod_changes_;
  Timer scan_;
};

}  // namespace scrim::fakes
