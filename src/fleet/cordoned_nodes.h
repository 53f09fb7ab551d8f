#pragma once

#include "fleet/fleet_snapshot.h"
#include "kube/informer.h"

namespace scrim::fleet {

/// Follows the Nodes that are about to be drained.
class CordonedNodes : NonCopyable {
 public:
  /// `nodes` outlives it. `on_change` runs when cordons() has changed.
  CordonedNodes(Runtime& runtime, kube::Informer<model::Node>& nodes, Task on_change);

  const Cordons& cordons() const { return cordons_; }

 private:
  void OnNode(const model::Node* before, const model::Node* after);

  Runtime& runtime_;
  Task on_change_;
  Cordons cordons_;
  Handle changes_;
};

/// The idle servers of a Fleet's set that are to leave their cordoned nodes.
ServerList ServersToMove(const FleetSnapshot& snapshot, const SetSnapshot& set_snapshot);

}  // namespace scrim::fleet
