#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "scenarios/engine/run.h"
#include "scenarios/fuzz/weave.h"

namespace scrim::scenarios {

/// One run of a search.
struct Trial {
  std::string origin;  // The user's scenario; empty for an invented one.
  std::uint64_t seed = 0;
  Json draft;
  RunResult result;

  /// `seed 7`, or `lobby.yaml seed 7`.
  std::string Name() const;
};

/// Which scenario each run of a search is. Its calls may be made from any thread.
class Campaign {
 public:
  /// With no fabrics, the scenarios are invented. `files` outlives it.
  Campaign(Files& files, std::vector<Fabric> fabrics, std::uint64_t first_seed, bool strict)
      : files_(files), fabrics_(std::move(fabrics)), first_seed_(first_seed), strict_(strict) {}

  /// How many runs it takes to give each scenario that many seeds.
  std::size_t RunsFor(std::size_t seeds) const {
    return seeds * std::max<std::size_t>(fabrics_.size(), 1);
  }

  /// Seed 1 of a user's scenario is that scenario as it is written, with no faults added.
  Trial Plan(std::size_t run) const;
  RunResult Try(const Json& draft) const;

  /// The least draft that fails as the trial did.
  Json Shrink(const Trial& failure) const;

  /// The kinds of fault that it uses.
  Strings Faults() const { return AllFaults(!strict_); }

 private:
  Files& files_;
  std::vector<Fabric> fabrics_;
  std::uint64_t first_seed_;
  bool strict_;
};

/// What a search has found so far.
class Findings {
 public:
  struct Finding {
    Trial first;
    std::size_t count = 0;
  };

  /// True if it fails in a way that none before it did.
  bool Add(const Trial& trial);

  std::size_t passed() const { return passed_; }
  std::size_t failed() const { return failed_; }
  const std::vector<Finding>& failures() const { return failures_; }

  /// A few lines on the excuses that were used, and on which of these faults, and which rare
  /// branches, no run has reached.
  std::string Coverage(const Strings& faults) const;

 private:
  std::size_t passed_ = 0;
  std::size_t failed_ = 0;
  std::vector<Finding> failures_;
  std::map<std::string, std::size_t> by_symptom_;
  std::map<std::string, std::size_t> reached_;  // In how many runs.
};

}  // namespace scrim::scenarios
