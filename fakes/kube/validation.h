#pragma once

#include "base/field.h"
#include "fakes/kube/kinds.h"

namespace scrim::fakes {

/// The checks of an API server on metadata, and on the kinds that the simulation acts on. `old` is
/// null for a creation. An error starts with the path of the field.
Result<void> Validate(const Kind& kind, const Json& object, const Json* old);

/// Only the types of those fields, which is all that is asked of an object from a cluster.
void CheckShape(const Kind& kind, const Field& object);

}  // namespace scrim::fakes
