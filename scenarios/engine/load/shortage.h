#pragma once

#include <string>
#include <vector>

#include "allocation/allocation_request.h"
#include "scenarios/engine/world.h"

namespace scrim::scenarios {

/// The Fleets that give their servers labels that the request selects.
std::vector<Json> FleetsSelectedBy(World& world, const allocation::AllocationRequest& request);

/// Says what is short at this moment, for a request that no server matches: the buffer,
/// `maxReplicas`, node start-up, a pool's `max`, ports, and so on.
std::string DescribeShortage(World& world, const allocation::AllocationRequest& request);

}  // namespace scrim::scenarios
