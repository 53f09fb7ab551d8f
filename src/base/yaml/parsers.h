#pragma once

#include <string_view>

#include "base/yaml/tree_builder.h"

namespace scrim::inline base {

/// Feeds every document of normalized text to the builder.
using Parser = Result<void> (*)(std::string_view text, TreeBuilder& builder);

/// With yaml-cpp, which forgives more of what people type. It is slow, and reads a whole `[...]` or
/// `{...}` into tokens, at a hundred times its size, before it reports any of it.
Result<void> ParseShortYamlText(std::string_view text, TreeBuilder& builder);

/// With libyaml, which is fast and streams.
Result<void> ParseLongYamlText(std::string_view text, TreeBuilder& builder);

/// Takes any number of values, one after another.
Result<void> ParseJsonText(std::string_view text, TreeBuilder& builder);

}  // namespace scrim::inline base
