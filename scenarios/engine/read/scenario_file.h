#pragma once

#include <string>

#include "base/files.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// Reads a scenario and every file that it names. An error starts with file, line and column.
Result<Scenario> ReadScenario(Files& files, const std::string& path);

}  // namespace scrim::scenarios
