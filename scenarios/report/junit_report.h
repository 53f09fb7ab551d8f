#pragma once

#include <string>

#include "scenarios/report/console_report.h"

namespace scrim::scenarios {

/// JUnit XML, with one test case for each run.
class JUnitReport {
 public:
  /// `elapsed` is wall-clock time.
  void Add(const Scenario& scenario, const RunResult& result, Duration elapsed,
           const KubeconfigContext& cluster);

  std::string Xml() const;

 private:
  std::string cases_;
  std::map<RunVerdict, int> counts_;
  Duration elapsed_{};
};

}  // namespace scrim::scenarios
