#pragma once

#include <string>

#include "base/json.h"
#include "base/text.h"

namespace scrim::inline base {

/// YAML for people to edit, which ReadDocuments reads back as the same value. What fits on its line
/// stays there. In each map the `leading` keys come first, in that order.
std::string WriteYaml(const Json& value, const Strings& leading = {});

}  // namespace scrim::inline base
