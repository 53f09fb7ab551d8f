#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/text.h"

namespace scrim::scenarios {

struct CsvRow {
  int line = 0;
  Strings cells;  // Trimmed, and without the empty ones at either end.
};

/// The rows that are neither empty nor a `#` comment, up to `max_rows`. An error starts with a
/// line.
Result<std::vector<CsvRow>> SplitCsv(std::string_view text, char separator, std::size_t max_rows);

}  // namespace scrim::scenarios
