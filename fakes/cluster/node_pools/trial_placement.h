#pragma once

#include <functional>
#include <vector>

#include "fakes/cluster/scheduler/filters.h"

namespace scrim::fakes {

/// Changes to the scheduler's snapshot that only answer "what if". Destroying it undoes them.
class TrialPlacement : NonCopyable {
 public:
  explicit TrialPlacement(Snapshot& snapshot) : snapshot_(snapshot) {}
  ~TrialPlacement() {
    for (auto undo = undo_.rbegin(); undo != undo_.rend(); ++undo) (*undo)(snapshot_);
  }

  /// Null takes the node out.
  void SetNode(const std::string& name, std::shared_ptr<const SchedulableNode> node) {
    const NodeInfo* before = snapshot_.FindNode(name);
    undo_.emplace_back([name, old = before != nullptr ? before->node : nullptr](
                           Snapshot& snapshot) { snapshot.SetNode(name, old); });
    snapshot_.SetNode(name, std::move(node));
  }

  /// The Pod is not placed yet.
  void Place(const std::shared_ptr<const RunnablePod>& pod, const std::string& node) {
    undo_.emplace_back([pod](Snapshot& snapshot) { snapshot.Remove(pod->meta.key); });
    snapshot_.Place(pod, node);
  }

  /// The Pod is placed.
  void Remove(const kube::Key& pod) {
    undo_.emplace_back(
        [placed = *snapshot_.Remove(pod)](Snapshot& snapshot) { snapshot.Restore(placed); });
  }

  /// Places the Pod on the first of `nodes` that passes its filters, if one does.
  bool PlaceOnFirstFit(const std::shared_ptr<const RunnablePod>& pod,
                       const std::vector<const NodeInfo*>& nodes) {
    const Filters filters(snapshot_, *pod);
    const auto fit =
        std::ranges::find_if(nodes, [&](const NodeInfo* node) { return filters.Pass(*node); });
    if (fit == nodes.end()) return false;
    Place(pod, (*fit)->node->meta.key.name);
    return true;
  }

  /// Keeps the changes of a later trial until this one ends.
  void Adopt(TrialPlacement& later) {
    std::ranges::move(later.undo_, std::back_inserter(undo_));
    later.undo_.clear();
  }

 private:
  Snapshot& snapshot_;
  std::vector<std::function<void(Snapshot&)>> undo_;
};

}  // namespace scrim::fakes
