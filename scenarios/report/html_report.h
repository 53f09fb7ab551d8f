#pragma once

#include <set>
#include <string>

#include "scenarios/engine/run.h"

namespace scrim::scenarios {

/// A run with a load and a longer trace than this is shown without the lanes of its objects.
inline constexpr std::size_t kMaxPageTraceBytes = 20 << 20;

/// A self-contained HTML page with the timeline of each added run.
class HtmlReport {
 public:
  /// The result must have its trace. `notes` is text to show above the timeline.
  void Add(const Scenario& scenario, const RunResult& result, const std::string& notes = "");

  /// Adds the run if it is its scenario's first to pass, or first to fail.
  void AddIfFirstWithVerdict(const Scenario& scenario, const RunResult& result);

  std::string Html() const;

 private:
  Strings runs_;  // Each is a JSON object.
  std::set<std::pair<std::string, RunVerdict>> added_verdicts_;
};

}  // namespace scrim::scenarios
