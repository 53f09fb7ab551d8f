#pragma once

#include "base/json.h"
#include "base/text.h"

namespace scrim::kube {

/// Removes the fields that an object's schema does not have, and returns their paths.
Strings DropUnknownFields(const Json& schema, Json& object);

}  // namespace scrim::kube
