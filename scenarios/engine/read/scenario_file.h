#pragma once

#include <string>

#include "base/files.h"
#include "base/yaml/document.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// Reads a scenario and every file that it names. An error starts with file, line and column.
Result<Scenario> ReadScenario(Files& files, const std::string& path);
Result<Scenario> ReadScenario(Files& files, const Document& document);

/// What its controller watches, as Resource::Name() spells them.
Strings WatchedKinds(const Scenario& scenario);

}  // namespace scrim::scenarios
