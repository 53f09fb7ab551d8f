#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace scrim::io {

/// Returns false, with `errno` set, if the write fails.
bool WriteAll(int descriptor, std::string_view content);

/// A template for mkostemp in the folder of `path`. A leading dot keeps the file out of listings.
std::string TempFileTemplateBeside(const std::string& path);

/// Calls `fill` to write a new file beside `path`, and renames it to `path`, so a reader sees all
/// of the old content or all of the new. `fill` reports failure as WriteAll does.
Result<void> ReplaceFile(const std::string& path, mode_t mode,
                         const std::function<bool(int descriptor)>& fill);

}  // namespace scrim::io
