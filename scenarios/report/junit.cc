#include "scenarios/report/junit.h"

namespace scrim::scenarios {
namespace {

std::string Escape(const std::string& text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    if (c == '<' || c == '>' || c == '&' || c == '"') {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

double Seconds(Duration span) { return std::chrono::duration<double>(span).count(); }

}  // namespace

void JUnitReport::Add(const Scenario& scenario, const RunResult& result, Duration took,
                      const ClusterName& cluster) {
  ++counts_[result.verdict];
  took_ += took;
  cases_ += fmt::format(
      R"x(    <testcase classname="{0}" name="{1} (seed {2})" file="{0}" time="{3:.3f}">)x",
      Escape(scenario.file), Escape(scenario.name.empty() ? scenario.file : scenario.name),
      result.seed, Seconds(took));
  if (result.verdict == Verdict::kSkipped) {
    cases_ += fmt::format(R"(<skipped message="{}"/>)", Escape(result.message));
  } else if (result.verdict != Verdict::kPassed) {
    cases_ += fmt::format(
        R"(<{0} message="{1}">{2}</{0}>)", result.verdict == Verdict::kFailed ? "failure" : "error",
        Escape(result.message), Escape(DescribeFailure(scenario, result, cluster)));
  }
  cases_ += "</testcase>\n";
}

std::string JUnitReport::Xml() const {
  std::map<Verdict, int> counts = counts_;
  int runs = 0;
  for (const auto& [verdict, count] : counts) runs += count;
  const std::string totals =
      fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")", runs,
                  counts[Verdict::kFailed], counts[Verdict::kMistake], counts[Verdict::kSkipped],
                  Seconds(took_));
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite name=\"scrim\" "
      "{0}>\n{1}  </testsuite>\n</testsuites>\n",
      totals, cases_);
}

}  // namespace scrim::scenarios
