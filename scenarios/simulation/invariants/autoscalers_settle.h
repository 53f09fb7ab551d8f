#pragma once

#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {

/// At rest, a Fleet has the replicas that its autoscaler reports as desired. A cluster is not at
/// rest while a Schedule has just opened or closed, or is about to.
std::unique_ptr<Invariant> MakeAutoscalersSettleInvariant(const InvariantContext& context);

}  // namespace scrim::scenarios
