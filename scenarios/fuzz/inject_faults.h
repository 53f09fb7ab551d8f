#pragma once

#include <cstdint>

#include "base/files.h"
#include "base/json.h"
#include "scenarios/engine/scenario.h"
#include "scenarios/fuzz/fault_plan.h"

namespace scrim::scenarios {

/// A user's scenario, in the form that InjectFaults takes.
struct FaultableScenario {
  std::string file;
  Json draft;  // Has inline manifests and absolute paths, so it runs from any folder.
  FaultTargets targets;
};

/// `working_folder` is the folder that the scenario's path is relative to.
Result<FaultableScenario> MakeFaultableScenario(Files& files, const Scenario& scenario,
                                                const std::string& working_folder);

/// The scenario with faults between its steps. A fault may legitimately change what a step sees, so
/// the steps are marked `try`. With `strict` they must pass instead: no fault then ends a game, and
/// checks get more time.
Json InjectFaults(const FaultableScenario& faultable, std::uint64_t seed, bool strict);

}  // namespace scrim::scenarios
