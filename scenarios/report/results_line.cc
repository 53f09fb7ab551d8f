#include "scenarios/report/results_line.h"

#include <cmath>

namespace scrim::scenarios {
namespace {

double ToSixDecimals(double figure) { return std::round(figure * 1e6) / 1e6; }

}  // namespace

Json ResultsLineOf(const Scenario& scenario, const RunResult& result) {
  const Usage usage = result.usage.value_or(Usage());
  Json line = {{"scenario", scenario.file},
               {"seed", result.seed},
               {"params", Json::object()},
               {"passed", result.verdict == RunVerdict::kPassed},
               {"complete", result.ran_all_steps},
               {"loads", Json::array()},
               {"serverHours", ToSixDecimals(usage.server_hours)},
               {"idleServerHours", ToSixDecimals(usage.idle_server_hours)},
               {"nodeHours", ToSixDecimals(usage.node_hours)},
               {"cost", ToSixDecimals(usage.cost)}};
  if (result.verdict != RunVerdict::kPassed)
    line["message"] = fmt::format("line {}: {}", result.line, result.message);
  for (const auto& [name, parameter] : result.parameters) line["params"][name] = parameter.value;
  for (const LoadResults& load : result.loads) {
    line["loads"].push_back({{"line", load.line},
                             {"requested", load.requested},
                             {"served", load.served},
                             {"refused", load.refused},
                             {"interrupted", load.interrupted},
                             {"waitP50Seconds", InSeconds(load.wait_p50)},
                             {"waitP99Seconds", InSeconds(load.wait_p99)},
                             {"refusedBecause", load.refusals_by_cause},
                             {"interruptedBecause", load.interruptions_by_cause}});
  }
  return line;
}

std::string DescribeUsage(const RunResult& result) {
  if (!result.usage || result.series.intervals.empty()) return "";
  const Usage& usage = *result.usage;
  return fmt::format("{} server-hours, {} of them idle; {} node-hours{}",
                     FormatFigure(usage.server_hours), FormatFigure(usage.idle_server_hours),
                     FormatFigure(usage.node_hours),
                     usage.cost > 0 ? fmt::format("; cost {:.2f}", usage.cost) : "");
}

std::string FormatFigure(double figure) {
  if (figure == 0 || std::abs(figure) >= 1000) return fmt::format("{:.0f}", figure);
  if (std::abs(figure) < 0.01) return fmt::format("{:.3f}", figure);
  return std::abs(figure) < 1 ? fmt::format("{:.2g}", figure) : fmt::format("{:.4g}", figure);
}

}  // namespace scrim::scenarios
