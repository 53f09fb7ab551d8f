#pragma once

#include <string>

#include "base/result.h"

namespace scrim::io {

/// 256 bits that nobody can guess, in hexadecimal.
Result<std::string> RandomSecret();

}  // namespace scrim::io
