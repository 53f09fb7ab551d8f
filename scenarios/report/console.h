#pragma once

#include <cstddef>
#include <ostream>
#include <string>

#include "scenarios/engine/run.h"

namespace scrim::scenarios {

/// The real cluster that a run was on; empty for a simulation.
struct ClusterName {
  std::string kubeconfig;
  std::string context;
};

/// Enough to act on without a rerun: what failed, what led to it, and how to see it again.
std::string DescribeFailure(const Scenario& scenario, const RunResult& result,
                            const ClusterName& cluster);

/// Reports runs as they end. The runs of one scenario come one after another.
class Console {
 public:
  struct Options {
    bool colour = false;
    std::ostream* progress = nullptr;  // A terminal, or null.
    std::size_t runs_per_scenario = 1;
    std::size_t runs = 0;
    ClusterName cluster;
  };

  Console(std::ostream& out, Options options) : out_(out), options_(std::move(options)) {}

  void Add(const Scenario& scenario, const RunResult& result);

  /// Ends with `N passed, N failed`, and returns the exit status.
  int Finish();

 private:
  std::string Paint(std::string_view word, int colour) const;
  void EndScenario(const Scenario& scenario, const RunResult& last);

  std::ostream& out_;
  Options options_;
  std::size_t passed_ = 0;
  std::size_t failed_ = 0;
  std::size_t skipped_ = 0;
  bool mistaken_ = false;
  Strings failing_seeds_;  // Of the current scenario.
};

}  // namespace scrim::scenarios
