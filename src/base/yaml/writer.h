#pragma once

#include <string>

#include "base/json.h"
#include "base/text.h"

namespace scrim::inline base {

/// Writes YAML for people to edit, which ReadDocuments reads back as the same value. A map or list
/// that fits on one line is in flow style. In each map the `leading` keys come first, in order.
std::string WriteYaml(const Json& value, const Strings& leading = {});

}  // namespace scrim::inline base
