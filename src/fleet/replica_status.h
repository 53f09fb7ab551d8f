#pragma once

#include "fleet/fleet_snapshot.h"

namespace scrim::fleet {

/// The status has an entry for each counter and list of the template, even with no servers.
model::ReplicaStatus ReplicaStatusOf(const SetSnapshot& set_snapshot);

void AddToFleetStatus(const model::ReplicaStatus& set, model::ReplicaStatus& fleet);

/// For non-negative amounts. Stops at the largest int64.
std::int64_t SaturatingAdd(std::int64_t one, std::int64_t other);

}  // namespace scrim::fleet
