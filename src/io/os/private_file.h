#pragma once

#include <string>
#include <string_view>

#include "base/handle.h"
#include "base/result.h"

namespace scrim::io {

/// Writes a file that only this user can read, and that is removed with the Handle. It replaces
/// only what a process that has died left behind, which is known by having the same first line.
Result<Handle> WritePrivateFile(const std::string& path, std::string_view content);

}  // namespace scrim::io
