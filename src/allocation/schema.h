#pragma once

#include "base/json.h"

namespace scrim::allocation {

/// The OpenAPI v3 schema of a GameServerAllocation.
const Json& AllocationSchema();

}  // namespace scrim::allocation
