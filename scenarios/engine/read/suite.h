#pragma once

#include <vector>

#include "base/files.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// Reads the scenarios in files and folders. An error lists every problem, one per line. A YAML
/// file in a folder that is no scenario, no manifest and not named by a scenario is a problem, and
/// so is finding no scenario. Some scenario must declare each parameter in `overrides`.
Result<std::vector<Scenario>> ReadSuite(Files& files, const Strings& paths,
                                        const StringMap& overrides = {});

}  // namespace scrim::scenarios
