#pragma once

#include <cstdint>

#include "base/json.h"

namespace scrim::scenarios {

/// The draft of a whole scenario: a cluster, workloads and faults, all chosen by the seed. Its
/// steps expect nothing, so only an invariant can fail it.
Json GenerateScenario(std::uint64_t seed);

}  // namespace scrim::scenarios
