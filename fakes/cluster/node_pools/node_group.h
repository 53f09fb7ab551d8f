#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/task_group.h"
#include "fakes/cluster/direct_client.h"
#include "fakes/cluster/node_pools/node_pool.h"
#include "fakes/cluster/scheduler/pod_constraints.h"

namespace scrim::fakes {

/// What a cloud provider does for one pool: it makes the Nodes, and starts them.
class NodeGroup : NonCopyable {
 public:
  /// Makes the pool's first nodes, which are Ready. `addresses_used` is shared by all groups.
  NodeGroup(Env env, ApiServer& server, NodePool pool, int& addresses_used);

  const NodePool& pool() const { return pool_; }

  /// With the nodes that are starting or down.
  int size() const { return static_cast<int>(zones_by_node_.size()); }
  int room() const { return std::max(pool_.max.value_or(0) - size(), 0); }
  const std::map<std::string, std::string>& zones_by_node() const { return zones_by_node_; }

  /// For each of the pool's zones.
  std::vector<int> NodesPerZone() const;

  /// Whether the node is not Ready yet, or so lately that the scheduler may not know.
  bool IsStarting(const std::string& node) const { return starting_.contains(node); }
  bool has_starting_nodes() const { return !starting_.empty(); }

  /// A node of this pool as it is once it is Ready.
  std::shared_ptr<const SchedulableNode> Template(const std::string& name,
                                                  const std::string& zone) const;

  /// Whether the Pod selects, tolerates and fits an empty node in one of the zones.
  bool CouldHost(const PodConstraints& pod) const;

  /// Makes a Node, which is Ready after the pool's start-up time.
  void StartNode(const std::string& zone);

 private:
  Json Manifest(const std::string& name, const std::string& zone) const;
  std::string CreateNode(const std::string& zone, bool ready);

  DirectClient client_;
  NodePool pool_;
  int& addresses_used_;
  int last_number_ = 0;
  std::vector<std::shared_ptr<const SchedulableNode>> templates_;  // One for each zone.
  std::map<std::string, std::string> zones_by_node_;
  std::set<std::string> starting_;
  TaskGroup timers_;
  Handle node_changes_;
};

}  // namespace scrim::fakes
