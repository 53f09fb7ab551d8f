#pragma once

#include "fleet/family.h"

namespace scrim::fleet {

/// Puts first the servers that a scale-down should take first.
void SortForRemoval(const model::Blueprint& blueprint, const NodeLoads& loads, Servers& servers);

}  // namespace scrim::fleet
