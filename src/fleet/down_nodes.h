#pragma once

#include "fleet/fleet_snapshot.h"
#include "kube/informer.h"

namespace scrim::fleet {

/// Follows the Nodes that are not Ready, and says when their idle servers are to be replaced.
class DownNodes : NonCopyable {
 public:
  /// Nodes that fail together are marked not Ready over about 15s, and recover over as long. After
  /// this time it is known whether a node failed alone.
  static constexpr Duration kGracePeriod = 20s;

  /// `nodes` outlives it. `on_change` runs when replacement_times() has changed.
  DownNodes(Runtime& runtime, kube::Informer<model::Node>& nodes, Task on_change);

  /// While more than half of the nodes are down, each time is Time::max(): then it is more likely
  /// the control plane that is cut off, and there is no room for replacements anyway.
  const ReplacementTimes& replacement_times() const { return times_; }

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
