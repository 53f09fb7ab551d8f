#pragma once

#include "fleet/family.h"
#include "kube/informer.h"

namespace scrim::fleet {

/// Follows the Nodes that are not Ready, and says when their idle servers are to be replaced.
class DownNodes : Pinned {
 public:
  /// Nodes that are lost together are marked over about 15s, and come back over as long. After this
  /// time it shows whether one is alone.
  static constexpr Duration kGrace = 20s;

  /// `nodes` outlives it. `on_change` runs when times() has changed.
  DownNodes(Runtime& runtime, kube::Informer<model::Node>& nodes, Task on_change);

  /// While more than half of the nodes are down, each time is Time::max(): then it is more likely
  /// the control plane that is cut off, and there is no room for replacements anyway.
  const ReplacementTimes& times() const { return times_; }

 private:
  void OnNode(const model::Node* before, const model::Node* after);

  Runtime& runtime_;
  const kube::Informer<model::Node>& nodes_;
  Task on_change_;
  ReplacementTimes times_;
  bool most_down_ = false;
  Handle changes_;
};

}  // namespace scrim::fleet
