#pragma once

#include <string_view>

#include "base/yaml/tree_builder.h"

namespace scrim::inline base {

// Each feeds every document of decoded text to the builder.

Result<void> ParseYamlText(std::string_view text, TreeBuilder& builder);

/// Takes any number of values, one after another.
Result<void> ParseJsonText(std::string_view text, TreeBuilder& builder);

}  // namespace scrim::inline base
