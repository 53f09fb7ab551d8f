#include "scenarios/report/junit_report.h"

#include "scenarios/report/markup.h"

namespace scrim::scenarios {

void JUnitReport::Add(const Scenario& scenario, const RunResult& result, Duration elapsed,
                      const KubeconfigContext& cluster) {
  ++counts_[result.verdict];
  elapsed_ += elapsed;
  cases_ += fmt::format(
      R"x(    <testcase classname="{0}" name="{1} (seed {2})" file="{0}" time="{3:.3f}">)x",
      EscapeMarkup(scenario.file),
      EscapeMarkup(scenario.name.empty() ? scenario.file : scenario.name), result.seed,
      InSeconds(elapsed));
  if (result.verdict == RunVerdict::kSkipped) {
    cases_ += fmt::format(R"(<skipped message="{}"/>)", EscapeMarkup(result.message));
  } else if (result.verdict != RunVerdict::kPassed) {
    cases_ += fmt::format(R"(<{0} message="{1}">{2}</{0}>)",
                          result.verdict == RunVerdict::kFailed ? "failure" : "error",
                          EscapeMarkup(result.message),
                          EscapeMarkup(DescribeFailure(scenario, result, cluster)));
  }
  if (const std::string notes = result.not_simulated.Describe(); !notes.empty())
    cases_ += fmt::format("<system-out>{}</system-out>", EscapeMarkup(notes));
  cases_ += "</testcase>\n";
}

std::string JUnitReport::Xml() const {
  std::map<RunVerdict, int> counts = counts_;
  int runs = 0;
  for (const auto& [verdict, count] : counts) runs += count;
  const std::string totals =
      fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")", runs,
                  counts[RunVerdict::kFailed], counts[RunVerdict::kInvalidScenario],
                  counts[RunVerdict::kSkipped], InSeconds(elapsed_));
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite name=\"scrim\" "
      "{0}>\n{1}  </testsuite>\n</testsuites>\n",
      totals, cases_);
}

}  // namespace scrim::scenarios
