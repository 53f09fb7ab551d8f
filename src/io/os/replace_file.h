#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace scrim::io {

/// False, with `errno` set, if it could not.
bool WriteAll(int descriptor, std::string_view content);

/// A template for mkostemp in the folder of `path`. A leading dot keeps the file out of listings.
std::string DraftBeside(const std::string& path);

/// Has `fill` write a new file beside `path`, and renames that: a reader sees the old content or
/// the new, never a part. `fill` fails as WriteAll does.
Result<void> ReplaceFile(const std::string& path, mode_t mode,
                         const std::function<bool(int descriptor)>& fill);

}  // namespace scrim::io
