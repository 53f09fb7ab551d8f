#include "scenarios/report/page.h"

namespace scrim::scenarios {
namespace {

constexpr std::string_view kTemplate =
#include "page.inc"
    ;
constexpr std::string_view kHole = "RUNS_GO_HERE";

/// Leases are renewed all the time, and would be most of the page.
bool IsWorthShowing(std::string_view line) {
  if (line.find(R"("kind":"lease")") == std::string_view::npos) return true;
  return line.find("holderIdentity") != std::string_view::npos ||
         StringAt(ParseJson(line).value_or(Json()), {"kind"}) != "lease";
}

}  // namespace

void Page::Add(const Scenario& scenario, const RunResult& result, const std::string& notes) {
  Strings events = Split(Trim(result.trace), '\n');
  std::erase_if(events, [](const std::string& line) { return !IsWorthShowing(line); });
  const Json about = {{"file", scenario.file}, {"name", scenario.name},
                      {"seed", result.seed},   {"passed", result.verdict == Verdict::kPassed},
                      {"line", result.line},   {"message", result.message},
                      {"notes", notes}};
  runs_.push_back(fmt::format(R"({{"about":{},"events":[{}]}})", Dump(about), Join(events, ",")));
}

void Page::Offer(const Scenario& scenario, const RunResult& result) {
  if (result.verdict != Verdict::kSkipped && offered_.emplace(scenario.file, result.verdict).second)
    Add(scenario, result);
}

std::string Page::Html() const {
  // Only a `<` can end the script element or open a comment in it, and JSON has another spelling.
  const std::string data = Join(Split(Join(runs_, ","), '<'), "\\u003c");
  const std::size_t hole = kTemplate.find(kHole);
  return fmt::format("{}[{}]{}", kTemplate.substr(0, hole), data,
                     kTemplate.substr(hole + kHole.size()));
}

}  // namespace scrim::scenarios
