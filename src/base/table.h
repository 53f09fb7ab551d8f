#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace scrim::inline base {

/// A line for each row, with the columns lined up.
std::string FormatTable(std::vector<Strings> rows);

}  // namespace scrim::inline base
