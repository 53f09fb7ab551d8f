#pragma once

#include "base/json.h"
#include "base/result.h"

// Strategic merge patches, which merge a built-in kind's lists by a key that its schema names.
namespace scrim::fakes {

/// It takes `$patch`, `$retainKeys`, `$setElementOrder` and `$deleteFromPrimitiveList`.
Result<Json> ApplyStrategicPatch(const Json& schema, const Json& object, const Json& patch);

/// The patch of `kubectl apply`: it sets what `wanted` holds, and removes the fields and list items
/// that only `last_applied` held. What others wrote stays.
Json ThreeWayStrategicPatch(const Json& schema, const Json& last_applied, const Json& wanted);

}  // namespace scrim::fakes
