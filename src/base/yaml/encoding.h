#pragma once

#include <string>

#include "base/result.h"

namespace scrim::inline base {

/// Turns a file's bytes, in UTF-8 or UTF-16 and with any line ends, into UTF-8 with `\n` and no
/// byte-order mark. Fails on other encodings and on control characters.
Result<std::string> NormalizeText(const std::string& file, std::string bytes);

}  // namespace scrim::inline base
