#pragma once

#include "base/json.h"
#include "base/result.h"

namespace scrim::kube {

/// RFC 7386.
Json ApplyMergePatch(Json object, const Json& patch);

/// RFC 6902. Fails as a whole, on a failed `test` too.
Result<Json> ApplyJsonPatch(const Json& object, const Json& patch);

/// The merge patch of `kubectl apply`: it sets what `wanted` holds and removes what only
/// `last_applied` held. What others wrote stays.
Json ThreeWayPatch(const Json& last_applied, Json wanted);

/// The least merge patch that turns one map into the other.
Json MergePatchBetween(const Json& before, const Json& after);

}  // namespace scrim::kube
