#pragma once

#include "base/field.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// Reads `nodes` and `nodePools` into the scenario. With neither, it gets one default Node.
void ReadNodesAndPools(const Field& root, Scenario& scenario);

/// A real kubelet would set labels and report an address. Here that is derived from the node's
/// position in `names`, to which a new one is added.
void AddKubeletReport(Json& node, Strings& names);

}  // namespace scrim::scenarios
