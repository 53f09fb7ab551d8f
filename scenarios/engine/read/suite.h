#pragma once

#include <vector>

#include "base/files.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// Reads the scenarios in files and folders. Fails with every mistake, one a line; a stray YAML
/// file in a folder is one, and so is finding no scenario.
Result<std::vector<Scenario>> ReadSuite(Files& files, const Strings& paths);

}  // namespace scrim::scenarios
