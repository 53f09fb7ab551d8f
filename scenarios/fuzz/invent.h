#pragma once

#include <cstdint>

#include "base/json.h"

namespace scrim::scenarios {

/// The draft of a whole scenario: a cluster, workloads and faults, all of the seed's choosing. Its
/// steps expect nothing, so only an invariant can fail it.
Json InventScenario(std::uint64_t seed);

}  // namespace scrim::scenarios
