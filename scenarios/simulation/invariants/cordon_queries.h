#pragma once

#include "model/fleet.h"
#include "scenarios/simulation/invariants/game_server_queries.h"

namespace scrim::scenarios {

/// Whether an idle server of `fleet` is on a cordoned node that is up, and that a Pod like its own
/// could not be scheduled to.
inline bool MustLeaveItsNode(const fakes::ObjectStore& store, const Json& server,
                             const model::Fleet& fleet) {
  const std::string& state = StateOf(server);
  if (!fleet.leaves_cordoned_nodes || kube::IsDeleting(server) ||
      (state != "Scheduled" && state != "RequestReady" && state != "Ready"))
    return false;
  const auto node =
      TryDecode(store.Find(kube::kNodes, {.name = StringAt(server, {"status", "nodeName"})}),
                model::ReadNode);
  if (!node || !node->ready || !node->cordoned() ||
      At(server, {"spec", "template", "spec"}).contains("nodeName"))
    return false;
  const Json tolerations =
      At(store.Find(kube::kPods, kube::KeyOf(server)), {"spec", "tolerations"});
  return std::ranges::any_of(node->drain_taints, [&tolerations](const std::string& taint) {
    return std::ranges::none_of(tolerations.elements(), [&taint](const Json& toleration) {
      return (toleration["key"].text().empty() || toleration["key"].text() == taint) &&
             (toleration["effect"].text().empty() || toleration["effect"] == "NoSchedule");
    });
  });
}

}  // namespace scrim::scenarios
