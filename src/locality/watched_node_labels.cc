#include "locality/watched_node_labels.h"

namespace scrim::locality {

WatchedNodeLabels::WatchedNodeLabels(Env env, kube::Api& api)
    : nodes_(env, api, {{.resource = kube::kNodes}}, model::ReadNode) {}

const StringMap* WatchedNodeLabels::Find(const std::string& node) const {
  const model::Node* found = nodes_.Find({.name = node});
  return found == nullptr ? nullptr : &found->labels;
}

Handle WatchedNodeLabels::OnChange(std::function<void(const std::string& node)> handler) {
  return nodes_.OnChange(
      [handler = std::move(handler)](const model::Node* before, const model::Node* after) {
        if (before != nullptr && after != nullptr && before->labels == after->labels) return;
        handler((after != nullptr ? after : before)->meta.key.name);
      });
}

}  // namespace scrim::locality
