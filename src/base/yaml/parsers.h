#pragma once

#include <string_view>

#include "base/yaml/document_builder.h"

namespace scrim::inline base {

// Both functions pass every document in the decoded text to the builder.

Result<void> ParseYamlText(std::string_view text, DocumentBuilder& builder);

/// Accepts any number of concatenated JSON values.
Result<void> ParseJsonText(std::string_view text, DocumentBuilder& builder);

}  // namespace scrim::inline base
