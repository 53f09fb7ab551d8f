#pragma once

#include "fleet/family.h"

namespace scrim::fleet {

/// Each counter and list of the template has a sum, even with no servers.
model::Headcount CountHeads(const Member& member);

/// Adds a set's to its Fleet's.
void AddHeads(const model::Headcount& set, model::Headcount& fleet);

/// For amounts that are not negative. It stops at the largest.
std::int64_t CappedSum(std::int64_t one, std::int64_t other);

}  // namespace scrim::fleet
