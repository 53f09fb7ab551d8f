#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

namespace scrim::inline base {

/// The value of a YAML scalar by the rules of YAML 1.1 as kubectl applies them: unquoted `yes` and
/// `off` are booleans, `0555` is octal, `1.0` is 1, and dates stay strings. `tag` is `?` for an
/// unquoted scalar, `!` for a quoted one, or the tag that was written.
Result<Json> ResolveScalar(std::string_view tag, const std::string& text);

}  // namespace scrim::inline base
