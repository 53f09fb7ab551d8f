#pragma once

#include "fleet/fleet_snapshot.h"

namespace scrim::fleet {

/// Puts first the servers that a scale-down should take first.
void SortForRemoval(const model::SharedSpec& shared_spec, const NodeLoads& loads,
                    ServerList& servers);

}  // namespace scrim::fleet
