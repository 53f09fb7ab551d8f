#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "scenarios/engine/run.h"
#include "scenarios/fuzz/inject_faults.h"

namespace scrim::scenarios {

/// One scenario on one seed, and its result.
struct FuzzRun : VariedDraft {
  std::string scenario_file;  // Empty for a generated scenario.
  std::uint64_t seed = 0;
  RunResult result;

  /// `seed 7`, or `lobby.yaml seed 7`.
  std::string Name() const;
};

/// Chooses, runs and shrinks the scenario of each run of a search. Any thread may call it.
class FuzzCampaign {
 public:
  /// With no `faultable_scenarios`, scenarios are generated. `files` must outlive the campaign.
  FuzzCampaign(Files& files, std::vector<FaultableScenario> faultable_scenarios,
               std::uint64_t first_seed, SearchLimits limits)
      : files_(files),
        faultable_scenarios_(std::move(faultable_scenarios)),
        first_seed_(first_seed),
        limits_(std::move(limits)) {}

  /// The number of runs that gives each scenario `seeds` seeds.
  std::size_t RunCountFor(std::size_t seeds) const {
    return seeds * std::max<std::size_t>(faultable_scenarios_.size(), 1);
  }

  /// Seed 1 of a user's scenario is that scenario as it is written, with no faults added.
  FuzzRun PlanRun(std::size_t run) const;
  RunResult RunDraft(const Json& draft) const;

  /// The smallest draft found that fails in the same way as `failure`.
  Json Shrink(const FuzzRun& failure) const;

  /// Those that the search may inject.
  Strings FaultKinds() const;

 private:
  Files& files_;
  std::vector<FaultableScenario> faultable_scenarios_;
  std::uint64_t first_seed_;
  SearchLimits limits_;
};

/// What a search has found so far.
class FuzzFindings {
 public:
  struct Finding {
    FuzzRun first;
    std::size_t count = 0;
  };

  /// Returns true if the run fails in a way that no earlier run did.
  bool Add(const FuzzRun& fuzz_run);

  std::size_t passed() const { return passed_; }
  std::size_t failed() const { return failed_; }
  const std::vector<Finding>& failures() const { return failures_; }

  /// A few lines that list the excuses that invariants used, and the `faults` and rare branches
  /// that no run has reached.
  std::string DescribeCoverage(const Strings& faults) const;

 private:
  std::size_t passed_ = 0;
  std::size_t failed_ = 0;
  std::vector<Finding> failures_;
  std::map<std::string, std::size_t> failure_index_by_signature_;
  std::map<std::string, std::size_t> reached_;  // Run counts by fault, excuse or rare branch.
};

}  // namespace scrim::scenarios
