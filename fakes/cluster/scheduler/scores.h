#pragma once

#include <vector>

#include "fakes/cluster/scheduler/snapshot.h"

namespace scrim::fakes {

/// For each of `nodes`, the weighted sum of kube-scheduler's score plugins, less a part that all of
/// them have. `service_selector` joins the selectors of the Services that select the Pod.
std::vector<std::int64_t> ScoreNodes(Snapshot& snapshot, const RunnablePod& pod,
                                     const StringMap& service_selector,
                                     const std::vector<const NodeInfo*>& nodes);

}  // namespace scrim::fakes
