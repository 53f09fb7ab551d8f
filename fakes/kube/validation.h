#pragma once

#include "base/field.h"
#include "fakes/kube/kinds.h"

namespace scrim::fakes {

/// The checks of an API server on metadata, on the kind's schema and on what may not change. `old`
/// is null for a creation. An error starts with the path of the field.
Result<void> Validate(const Kind& kind, const Json& object, const Json* old);

/// Only the types of those fields, which is all that is asked of an object from a cluster. What
/// `object` shares with `old` may be passed over.
void CheckShape(const Kind& kind, const Field& object, const Json& old = kNullJson);

}  // namespace scrim::fakes
