#pragma once

#include <deque>
#include <vector>

#include "fakes/cluster/node_pools/node_group.h"
#include "fakes/cluster/scheduler/snapshot.h"

namespace scrim::fakes {

struct ScaleUp {
  NodeGroup* group = nullptr;  // Null if no new node would help.
  Strings zones;               // One for each new node.
};

/// Packs the Pods that fit neither a node nor a starting one onto new nodes of each group, and
/// chooses the group that leaves the least CPU, and then memory, unused. It leaves the snapshot as
/// it found it.
ScaleUp PlanScaleUp(Snapshot& snapshot, const ObjectStore& store, std::deque<NodeGroup>& groups,
                    std::vector<std::shared_ptr<const RunnablePod>> pending);

}  // namespace scrim::fakes
