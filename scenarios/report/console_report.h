#pragma once

#include <cstddef>
#include <ostream>
#include <string>

#include "scenarios/engine/run.h"

namespace scrim::scenarios {

/// Identifies the real cluster that a run was on; empty for a simulation.
struct KubeconfigContext {
  std::string kubeconfig;
  std::string context;
};

/// Says what failed and why, which changes led to it, and the command that reruns it.
std::string DescribeFailure(const Scenario& scenario, const RunResult& result,
                            const KubeconfigContext& cluster);

/// Prints the result of each run. The runs of one scenario must be added consecutively, and be
/// followed by EndScenario.
class ConsoleReport {
 public:
  struct Options {
    bool colour = false;
    std::ostream* progress = nullptr;  // A terminal, or null.
    std::size_t runs = 0;
    KubeconfigContext cluster;
  };

  ConsoleReport(std::ostream& out, Options options) : out_(out), options_(std::move(options)) {}

  void Add(const Scenario& scenario, const RunResult& result);

  void EndScenario(const Scenario& scenario, const RunResult& last);

  /// Prints what was not simulated and `N passed, N failed`, and returns the exit status.
  int Finish();

 private:
  std::string Colourize(std::string_view word, int colour) const;
  void DrawProgress(bool show) const;

  std::ostream& out_;
  Options options_;
  std::size_t passed_ = 0;
  std::size_t failed_ = 0;
  std::size_t skipped_ = 0;
  bool had_scenario_error_ = false;
  NotSimulated not_simulated_;
  std::size_t scenario_runs_ = 0;  // Of the current scenario, as is the next.
  Strings failing_seeds_;
};

}  // namespace scrim::scenarios
