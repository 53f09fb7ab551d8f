#pragma once

#include <string>

#include "base/files.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

inline constexpr int kMaxRequestsPerSecond = 10'000;

/// Reads a CSV of times and rates, as docs/launch.md describes. An error starts with the path.
Result<DemandCurve> ReadDemandCsv(Files& files, const std::string& path);

}  // namespace scrim::scenarios
