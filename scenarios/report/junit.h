#pragma once

#include <string>

#include "scenarios/report/console.h"

namespace scrim::scenarios {

/// JUnit XML, with one test case a run.
class JUnitReport {
 public:
  /// `took` is real time.
  void Add(const Scenario& scenario, const RunResult& result, Duration took,
           const ClusterName& cluster);

  std::string Xml() const;

 private:
  std::string cases_;
  std::map<Verdict, int> counts_;
  Duration took_{};
};

}  // namespace scrim::scenarios
