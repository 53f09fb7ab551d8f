#include "scrim/harness.h"

#include <sstream>

#include "io/os/disk_files.h"
#include "scenarios/engine/read/suite.h"
#include "scenarios/engine/run.h"
#include "scenarios/report/console_report.h"

namespace scrim::harness {

Outcome Run(const std::string& path, const Options& options) {
  if (options.seeds < 1) return {false, "seeds must be at least 1"};
  io::DiskFiles files;
  const auto suite = scenarios::ReadSuite(files, {path});
  if (!suite) return {false, Printable(suite.error().message)};

  const auto seeds = static_cast<std::size_t>(options.seeds);
  std::ostringstream report;
  scenarios::ConsoleReport console(report, {});
  for (const scenarios::Scenario& scenario : *suite) {
    scenarios::RunResult result;
    for (std::size_t i = 0; i < seeds; ++i) {
      result = scenarios::Simulate(scenario, options.seed.value_or(scenario.seed) + i, files);
      console.Add(scenario, result);
    }
    console.EndScenario(scenario, result);
  }
  const bool passed = console.Finish() == 0;
  return {passed, report.str()};
}

}  // namespace scrim::harness
