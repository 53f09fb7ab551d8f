#pragma once

#include <map>

#include "fakes/cluster/direct_client.h"
#include "fakes/cluster/scheduler/schedulable_node.h"

namespace scrim::fakes {

/// Deletes the Pods of a node with a NoExecute taint once their toleration of it has run out. A
/// node that is not ready has such a taint.
class TaintEvictionController : NonCopyable {
 public:
  TaintEvictionController(Env env, ApiServer& server);

 private:
  void OnNode(const StoreChange& change);
  void Review(const kube::Key& key, const Json& object);

  Runtime& runtime_;
  DirectClient client_;
  std::map<std::string, std::shared_ptr<const SchedulableNode>> tainted_nodes_;
  std::map<kube::Key, std::pair<Duration, Timer>> evictions_;  // With how long each was tolerated.
  Handle node_changes_;
  Handle pod_changes_;
};

}  // namespace scrim::fakes
