#pragma once

#include <string>

#include "scenarios/engine/run.h"
#include "scenarios/replay/end_state.h"

namespace scrim::scenarios {

/// A capture converted into a scenario, with the captured end state to compare its runs against.
class Replay {
 public:
  struct Options {
    Strings paths;
    Strings controller_flags;
    Strings old_controller;       // Extra names for WriterClassifier.
    std::string file = "replay";  // The scenario's name in messages.
    bool redact = true;
  };

  struct ComparedRun {
    RunResult result;
    EndStateComparison comparison;  // Empty if the run ended before the last step.
  };

  /// `files` must outlive the replay.
  static Result<Replay> Prepare(Files& files, const Options& options);

  /// Any thread may call it.
  ComparedRun Run(std::uint64_t seed, TraceOptions tracing) const;

  const Scenario& scenario() const { return scenario_; }

  /// The scenario as YAML. Its last steps expect the captured end state.
  std::string ScenarioText(std::uint64_t seed) const;

  /// What was read, guessed, skipped and missed, and the comparison.
  std::string Describe(const ComparedRun& run) const;

 private:
  Files* files_ = nullptr;
  Capture capture_;
  std::string summary_;
  Json draft_;
  Scenario scenario_;
  EndState captured_end_state_;
};

}  // namespace scrim::scenarios
