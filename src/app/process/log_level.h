#pragma once

#include <optional>

#include "base/flags.h"
#include "base/log.h"

namespace scrim::app {

/// The lowest severity that an Agones log level includes; nullopt for an unknown level.
std::optional<Severity> ParseLogLevel(std::string_view level);

/// Registers `--log-level` and LOG_LEVEL.
void AddLogLevelFlag(Flags& flags, Severity& least);

}  // namespace scrim::app
