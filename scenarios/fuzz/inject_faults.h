#pragma once

#include <cstdint>

#include "base/files.h"
#include "base/json.h"
#include "scenarios/fuzz/cluster_changes.h"
#include "scenarios/fuzz/fault_plan.h"

namespace scrim::scenarios {

/// What a search may do to a user's scenario.
struct SearchLimits {
  /// Whether the scenario's steps must pass too. No fault then ends a game, and checks get more
  /// time.
  bool strict = false;
  Strings faults = AllFaultKinds();
  Strings changes = kChangeKinds;
};

/// A user's scenario, in the form that InjectFaults takes.
struct FaultableScenario {
  std::string file;
  Json draft;  // It runs from any folder.
  FaultTargets targets;
  ClusterChanges changes;

  /// If the scenario has invariants of its own: the first step before which all of them have
  /// started, and a time by which they have and the steps are over.
  std::size_t first_checked_step = 0;
  std::optional<Duration> checked_end;
};

/// `working_folder` is the folder that the scenario's path is relative to. A scenario with
/// invariants of its own is run once, to time its steps.
Result<FaultableScenario> MakeFaultableScenario(Files& files, const Scenario& scenario,
                                                const std::string& working_folder,
                                                const SearchLimits& limits);

struct VariedDraft {
  Json draft;
  Json::Elements given_steps;                       // The user's own, as they stand in the draft.
  std::vector<std::pair<Json, Json>> undone_steps;  // Each with the step that undoes it.
};

/// The scenario with faults between its steps, and with changes and further faults after them. A
/// fault may legitimately change what a step sees, so without `strict` the steps are marked `try`.
///
/// A scenario's own invariants are not held against a cluster that is still starting, or that has
/// lost several things at once: only one Pod or node is then hit at a time, after the steps.
VariedDraft InjectFaults(const FaultableScenario& faultable, std::uint64_t seed, bool strict);

}  // namespace scrim::scenarios
