#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"

namespace scrim::inline base {

/// Escapes every byte but letters, digits, `-._` and those in `plain`.
std::string PercentEncode(std::string_view text, std::string_view plain = "");

/// Nothing if an escape is broken.
std::optional<std::string> PercentDecode(std::string_view text);

/// `a=1&b=x+y`. Of a repeated name the last counts. Nothing if an escape is broken.
std::optional<StringMap> ParseQuery(std::string_view query);

}  // namespace scrim::inline base
