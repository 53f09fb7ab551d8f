#pragma once

#include "scenarios/check/installation.h"

namespace scrim::scenarios {

/// The Helm values that give Scrim the same settings as the installation.
Json ChartValues(const AgonesInstallation& installation);

}  // namespace scrim::scenarios
