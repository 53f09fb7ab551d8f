#pragma once

#include <string>

#include "base/yaml/document.h"

namespace scrim::inline base {

/// Where the character that follows this text would stand.
Position PositionAfter(std::string_view text);

/// Turns a file's bytes, in UTF-8 or UTF-16 and with any line ends, into UTF-8 with `\n` and no
/// byte-order mark. Fails on other encodings and on control characters.
Result<std::string> NormalizeText(const std::string& file, std::string bytes);

}  // namespace scrim::inline base
