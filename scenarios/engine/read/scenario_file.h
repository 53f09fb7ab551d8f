#pragma once

#include <string>

#include "base/files.h"
#include "base/yaml/document.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// Reads a scenario and every file that it names. An error starts with file, line and column.
/// `overrides` gives the parameters that it declares other values, as they were typed.
Result<Scenario> ReadScenario(Files& files, const std::string& path,
                              const StringMap& overrides = {});
Result<Scenario> ReadScenario(Files& files, Document document, const StringMap& overrides = {});

/// The kinds that the scenario's controller watches, as Resource::Name() spells them.
Strings WatchedKinds(const Scenario& scenario);

Strings WebhookNames(const Scenario& scenario);

}  // namespace scrim::scenarios
