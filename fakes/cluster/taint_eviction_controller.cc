#include "fakes/cluster/taint_eviction_controller.h"

#include "fakes/cluster/runnable_pod.h"

namespace scrim::fakes {

TaintEvictionController::TaintEvictionController(Env env, ApiServer& server)
    : runtime_(env.runtime), client_(env, server, "node-controller") {
  ObjectStore& store = server.store();
  node_changes_ =
      store.OnChangeOf(kube::kNodes, "", std::bind_front(&TaintEvictionController::OnNode, this));
  pod_changes_ = store.OnChangeOf(kube::kPods, "", [this](const StoreChange& change) {
    if (!tainted_nodes_.empty()) Review(change.key, change.after);
  });
}

void TaintEvictionController::OnNode(const StoreChange& change) {
  const auto node = TryDecode(change.after, ReadSchedulableNode);
  const bool was_tainted = tainted_nodes_.erase(change.key.name) > 0;
  const bool is_tainted =
      node != nullptr &&
      std::ranges::count(node->taints, TaintEffect::kNoExecute, &Taint::effect) > 0;
  if (is_tainted) tainted_nodes_[change.key.name] = node;
  if (!was_tainted && !is_tainted) return;
  for (const auto& [key, pod] : client_.store().All(kube::kPods)) {
    if (pod["spec"]["nodeName"] == change.key.name) Review(key, pod);
  }
}

void TaintEvictionController::Review(const kube::Key& key, const Json& object) {
  const auto pod = TryDecode(object, ReadRunnablePod);
  const auto node = pod != nullptr ? tainted_nodes_.find(pod->node) : tainted_nodes_.end();
  const std::optional<Duration> stay = node != tainted_nodes_.end() && !pod->meta.deleting
                                           ? pod->constraints->TimeUntilEviction(*node->second)
                                           : std::nullopt;
  const auto planned = evictions_.find(key);
  if (planned != evictions_.end() && planned->second.first == stay) return;
  evictions_.erase(key);
  if (!stay) return;
  evictions_[key] = {*stay, runtime_.After(*stay, [this, pod] {
                       client_.Send(DisruptionRequest(pod->meta, "DeletionByTaintManager",
                                                      "evicted by a NoExecute taint of its node"));
                       client_.Delete(kube::kPods, pod->meta.key);
                     })};
}

}  // namespace scrim::fakes
