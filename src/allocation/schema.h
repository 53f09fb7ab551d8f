#pragma once

#include "base/json.h"

namespace scrim::allocation {

/// Of a GameServerAllocation, in OpenAPI v3.
const Json& AllocationSchema();

}  // namespace scrim::allocation
