#pragma once

#include "base/json.h"
#include "base/text.h"

namespace scrim::fakes {

/// The schema of what a map holds under `key`. Null if it cannot have that key, and a schema that
/// says nothing if it keeps any.
const Json& SchemaOfKey(const Json& schema, std::string_view key);

/// ` (did you mean "replicas"?)` if the schema has a field that is close to `key`.
std::string SuggestField(const Json& schema, std::string_view key);

/// `unknown field "spec.replica" (did you mean "replicas"?)` for each field that the schema lacks.
/// Those that `old` already has are left out.
Strings DescribeUnknownFields(const Json& schema, const Json& object, const Json& old);

}  // namespace scrim::fakes
