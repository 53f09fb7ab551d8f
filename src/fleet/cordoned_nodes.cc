#include "fleet/cordoned_nodes.h"

namespace scrim::fleet {

CordonedNodes::CordonedNodes(Runtime& runtime, kube::Informer<model::Node>& nodes, Task on_change)
    : runtime_(runtime),
      on_change_(std::move(on_change)),
      changes_(nodes.OnChange(std::bind_front(&CordonedNodes::OnNode, this))) {
  for (const auto& [key, node] : nodes.objects()) OnNode(nullptr, &node);
}

void CordonedNodes::OnNode(const model::Node* before, const model::Node* after) {
  const std::string& name = (after != nullptr ? after : before)->meta.key.name;
  if (after == nullptr || !after->cordoned()) {
    if (cordons_.erase(name) > 0) on_change_();
    return;
  }
  Cordon& cordon = cordons_.try_emplace(name, Cordon{runtime_.Now()}).first->second;
  if (cordon.taints == after->drain_taints) return;
  cordon.taints = after->drain_taints;
  on_change_();
}

ServerList ServersToMove(const FleetSnapshot& snapshot, const SetSnapshot& set_snapshot) {
  if (snapshot.cordons == nullptr || snapshot.fleet == nullptr ||
      !snapshot.fleet->leaves_cordoned_nodes)
    return {};
  const auto is_ignored = [&set_snapshot](const std::string& taint) {
    return std::ranges::count(set_snapshot.set->shared_spec.ignored_drain_taints, taint) > 0;
  };
  ServerList servers;
  for (const auto& [node, cordon] : *snapshot.cordons) {
    if (set_snapshot.down_nodes.contains(node) || std::ranges::all_of(cordon.taints, is_ignored))
      continue;
    // A server that came after the cordon tolerates it, as by a webhook's edit. So would the next.
    for (const auto& [name, server] : set_snapshot.servers->IdleOn(node)) {
      if (server->created <= cordon.seen_at) servers.push_back(server);
    }
  }
  return servers;
}

}  // namespace scrim::fleet
