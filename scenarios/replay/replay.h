#pragma once

#include <string>

#include "scenarios/engine/run.h"
#include "scenarios/replay/tally.h"

namespace scrim::scenarios {

/// A capture made into a scenario, and what the field made of the same events.
class Replay {
 public:
  struct Options {
    Strings paths;
    Strings controller_flags;
    Strings old_controller;       // As for Writers.
    std::string file = "replay";  // What messages call the scenario.
    bool redact = true;
  };

  struct Outcome {
    RunResult result;
    Comparison comparison;  // Empty if the run ended before the last step.
  };

  /// `files` outlives it.
  static Result<Replay> Prepare(Files& files, const Options& options);

  /// Any thread may call it.
  Outcome Run(std::uint64_t seed, TraceOptions tracing) const;

  const Scenario& scenario() const { return scenario_; }

  /// The scenario's file. After the events it expects what the field ended with.
  std::string Text(std::uint64_t seed) const;

  /// What was read, guessed, skipped and missed, and the comparison.
  std::string Describe(const Outcome& outcome) const;

 private:
  Files* files_ = nullptr;
  Capture capture_;
  std::string summary_;
  Json draft_;
  Scenario scenario_;
  Tally field_;
};

}  // namespace scrim::scenarios
