#pragma once

#include <cstdint>

#include "base/files.h"
#include "base/json.h"
#include "scenarios/engine/scenario.h"
#include "scenarios/fuzz/fault_plan.h"

namespace scrim::scenarios {

/// A user's scenario, ready to take faults.
struct Fabric {
  std::string file;
  Json draft;  // It holds its manifests, and runs from any folder.
  Terrain terrain;
};

/// `here` is the folder from which the scenario's own path starts.
Result<Fabric> MakeFabric(Files& files, const Scenario& scenario, const std::string& here);

/// The scenario with faults between its steps. Faults may rightly change what a step sees, so its
/// steps are only tried, unless `strict`. Then no fault ends a game, and checks get more time.
Json Weave(const Fabric& fabric, std::uint64_t seed, bool strict);

}  // namespace scrim::scenarios
