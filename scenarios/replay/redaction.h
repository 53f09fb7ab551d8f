#pragma once

#include <string>

#include "base/json.h"

namespace scrim::scenarios {

/// Takes out of an object what may be secret: kubectl's copy of its manifest, and the values of its
/// containers' variables, but for Agones's own. Each value becomes a hash under `key`, so equal
/// ones stay equal, and without the key none can be guessed.
void Redact(Json& object, const std::string& key);

}  // namespace scrim::scenarios
