#pragma once

#include <string>

#include "base/result.h"

namespace scrim::inline base {

/// Turns a file's bytes, in UTF-8 or UTF-16 and with any line ends, into UTF-8 with `\n` and no
/// byte-order mark. The parsers refuse what is not UTF-8.
Result<std::string> DecodeText(const std::string& file, std::string bytes);

}  // namespace scrim::inline base
