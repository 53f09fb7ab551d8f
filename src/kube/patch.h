#pragma once

#include "base/json.h"
#include "base/result.h"

namespace scrim::kube {

/// The value at a JSON pointer (RFC 6901) such as `/spec/ports/0`, or null.
const Json& AtPointer(const Json& object, std::string_view pointer);

/// RFC 7386.
Json ApplyMergePatch(Json object, const Json& patch);

/// RFC 6902. Fails as a whole, on a failed `test` too.
Result<Json> ApplyJsonPatch(Json object, const Json& patch);

/// A JSON patch that turns one value into the other.
Json JsonPatchBetween(const Json& before, const Json& after);

/// The merge patch of `kubectl apply`: it sets what `wanted` holds and removes what only
/// `last_applied` held. What others wrote stays.
Json ThreeWayPatch(const Json& last_applied, const Json& wanted);

/// The least merge patch that turns one map into the other.
Json MergePatchBetween(const Json& before, const Json& after);

}  // namespace scrim::kube
