#pragma once

#include "base/json.h"

// The prefixes `agones.dev/` and `stable.agones.dev/` change places, in either direction. So an
// object that has both keys loses neither.
namespace scrim::v1alpha1 {

std::string Swapped(const std::string& key);

/// In every `metadata` and `labelSelector` of an object: labels, annotations and finalizers.
void SwapKeys(Json& object);

}  // namespace scrim::v1alpha1
