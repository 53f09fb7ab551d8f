#pragma once

#include "base/json.h"

// These swap the prefixes `agones.dev/` and `stable.agones.dev/` in both directions, so an object
// that has both keys loses neither.
namespace scrim::v1alpha1 {

std::string SwapKeyPrefix(const std::string& key);

/// Swaps labels, annotations and finalizers in every `metadata` and `labelSelector` of an object.
void SwapKeyPrefixes(Json& object);

}  // namespace scrim::v1alpha1
