#pragma once

#include "base/field.h"

// What the OpenAPI schema of a CustomResourceDefinition does to an object.
namespace scrim::fakes {

/// Drops unknown fields and nulls that are not allowed, and fills in defaults.
void PruneAndDefault(const Json& schema, Json& object);

/// Types, required fields, enums, bounds, patterns and sets; no formats and no CEL rules.
void CheckSchema(const Json& schema, const Field& value);

}  // namespace scrim::fakes
