#pragma once

#include <string>

#include "base/json.h"

// Kubernetes's own kinds and types, from types.json and rules.yaml in this folder.
namespace scrim::fakes {

/// The entries of `kinds` in types.json.
const Json& BuiltInKindTable();

/// The OpenAPI schema of a type such as `core.v1.Pod`, with the types of its fields inside it.
const Json& BuiltInSchema(const std::string& type);

/// Adds apiVersion, kind and metadata, which the schema of a custom resource leaves out.
Json WithObjectMeta(Json schema);

}  // namespace scrim::fakes
