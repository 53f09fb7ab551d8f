#pragma once

#include <set>
#include <string>

#include "scenarios/engine/run.h"

namespace scrim::scenarios {

/// One HTML page that needs nothing else, with the timeline of each run that it is given.
class Page {
 public:
  /// The result must have its trace. `notes` is text to show above the timeline.
  void Add(const Scenario& scenario, const RunResult& result, const std::string& notes = "");

  /// Adds it if it is its scenario's first to pass, or first to fail.
  void Offer(const Scenario& scenario, const RunResult& result);

  std::string Html() const;

 private:
  Strings runs_;  // In JSON.
  std::set<std::pair<std::string, Verdict>> offered_;
};

}  // namespace scrim::scenarios
