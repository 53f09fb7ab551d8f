#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "scenarios/engine/step_context.h"
#include "scenarios/engine/world.h"
#include "scenarios/simulation/trace.h"

namespace scrim::scenarios {

enum class RunVerdict {
  kPassed,
  kFailed,
  kInvalidScenario,  // The scenario has an error that only running it shows.
  kSkipped,
};

struct RunResult {
  RunVerdict verdict = RunVerdict::kPassed;
  std::uint64_t seed = 0;
  int line = 0;
  Duration elapsed{};           // From the first step to the failure, or else to the end.
  Parameters parameters;        // Redacted.
  bool ran_all_steps = false;   // If not, `loads`, `usage` and `series` end where the run did.
  std::size_t steps_begun = 0;  // The last may still have been waiting for its `at`.
  std::string message;
  Strings causes;  // Each completes "because".
  Strings last_changes;
  Strings unfilled_workloads;  // At the end of a run that passed.
  NotSimulated not_simulated;
  Strings guessed_objects;
  std::vector<LoadResults> loads;
  std::optional<Usage> usage;             // Only of a simulation.
  TimeSeries series;                      // Empty without a load or a node pool.
  std::vector<StepFailure> failed_tries;  // Of steps that have `try`.
  std::set<std::string> coverage_points;  // Kinds of fault, rare branches and excuses.
  std::string trace;
};

/// Runs the steps, waits for those in the background, and calls World::Settle. `before_settling`
/// may inspect the state that the steps left. Once `is_cancelled` is true, the run ends as skipped.
RunResult RunScenario(World& world, const Scenario& scenario, std::uint64_t seed, Trace& trace,
                      const Task& before_settling = nullptr,
                      const std::function<bool()>& is_cancelled = nullptr);

/// Runs the scenario in a new SimulatedWorld. The same scenario and seed give the same result, and
/// runs on different threads share nothing but `files`.
RunResult Simulate(const Scenario& scenario, std::uint64_t seed, Files& files,
                   TraceOptions tracing = {}, const std::function<bool()>& is_cancelled = nullptr);

}  // namespace scrim::scenarios
