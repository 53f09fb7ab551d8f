#include "scenarios/report/console_report.h"

#include "scenarios/report/results_line.h"

namespace scrim::scenarios {
namespace {

constexpr int kRed = 31;
constexpr int kGreen = 32;
constexpr int kYellow = 33;
constexpr std::string_view kClearLine = "\r\x1b[K";

/// Empty for a run without a load or a node pool.
std::string DescribeFigures(const RunResult& result) {
  std::string text;
  for (const LoadResults& load : result.loads) text += Printable(load.table);
  const std::string usage = DescribeUsage(result);
  return usage.empty() ? text : text + "  " + usage + "\n";
}

}  // namespace

std::string DescribeFailure(const Scenario& scenario, const RunResult& result,
                            const KubeconfigContext& cluster) {
  const Duration at = std::chrono::floor<std::chrono::milliseconds>(result.elapsed);
  std::string text =
      fmt::format("{}:{}  at {}  seed {}\n  {}\n", OneLine(scenario.file), result.line,
                  FormatDuration(at), result.seed, OneLine(result.message));
  if (result.verdict == RunVerdict::kInvalidScenario) return text;
  for (const std::string& cause : result.causes) text += "  because " + OneLine(cause) + "\n";
  text += DescribeFigures(result);
  if (!result.last_changes.empty())
    text += "  last changes:\n  " + Join(result.last_changes, "\n  ") + "\n";
  std::string where = cluster.kubeconfig.empty() ? fmt::format("--seed {}", result.seed)
                                                 : "--cluster " + ForShell(cluster.kubeconfig);
  if (!cluster.context.empty()) where += " --context " + ForShell(cluster.context);
  for (const auto& [name, parameter] : result.parameters) {
    if (parameter.override_text)
      where += " --set " + ForShell(name + "=" + *parameter.override_text);
  }
  return text +
         OneLine(
             fmt::format("  rerun: scrim run {} {} --trace -", ForShell(scenario.file), where)) +
         "\n";
}

std::string ConsoleReport::Colourize(std::string_view word, int colour) const {
  return options_.colour ? fmt::format("\x1b[1;{}m{}\x1b[0m", colour, word) : std::string(word);
}

void ConsoleReport::DrawProgress(bool show) const {
  out_.flush();
  if (options_.progress == nullptr) return;
  const std::size_t done = passed_ + failed_ + skipped_;
  *options_.progress << kClearLine;
  if (show && done < options_.runs)
    *options_.progress << fmt::format("{} of {} runs, {} failed", done, options_.runs, failed_);
  options_.progress->flush();
}

void ConsoleReport::Add(const Scenario& scenario, const RunResult& result) {
  DrawProgress(false);
  ++scenario_runs_;
  not_simulated_.Merge(result.not_simulated, scenario.file);
  if (result.verdict == RunVerdict::kPassed) {
    ++passed_;
  } else if (result.verdict == RunVerdict::kSkipped) {
    ++skipped_;
  } else {
    ++failed_;
    const bool mistake = result.verdict == RunVerdict::kInvalidScenario;
    had_scenario_error_ = had_scenario_error_ || mistake;
    if (failing_seeds_.empty())
      out_ << Colourize(mistake ? "ERROR" : "FAIL", kRed) << " "
           << DescribeFailure(scenario, result, options_.cluster);
    failing_seeds_.push_back(std::to_string(result.seed));
  }
  DrawProgress(true);
}

void ConsoleReport::EndScenario(const Scenario& scenario, const RunResult& last) {
  constexpr std::size_t kSeedsShown = 10;
  DrawProgress(false);
  const std::size_t runs = std::exchange(scenario_runs_, 0);
  Strings seeds = std::exchange(failing_seeds_, {});
  const std::size_t failures = seeds.size();
  if (failures > kSeedsShown) {
    seeds.resize(kSeedsShown);
    seeds.emplace_back("...");
  }
  if (failures > 1) {
    out_ << fmt::format("  failed on {} of {} seeds: {}\n", failures, runs, Join(seeds));
  } else if (last.verdict == RunVerdict::kSkipped) {
    out_ << Colourize("skip", kYellow) << " " << OneLine(scenario.file + "  " + last.message)
         << "\n";
  } else if (failures == 0) {
    out_ << Colourize("ok", kGreen) << "   " << OneLine(scenario.file) << "\n";
  }
  if (const std::string figures = DescribeFigures(last); failures == 0 && !figures.empty()) {
    if (runs > 1) out_ << fmt::format("  on seed {}:\n", last.seed);
    out_ << figures;
  }
  for (const std::string& line : last.unfilled_workloads)
    out_ << "  at the end, " << OneLine(line) << "\n";
  for (const StepFailure& miss : last.failed_tries) {
    if (runs == 1) out_ << fmt::format("  missed line {}: {}\n", miss.line, OneLine(miss.message));
  }
  if (const Strings& guesses = last.guessed_objects; !guesses.empty()) {
    out_ << fmt::format("  guessed {}{}\n", OneLine(guesses[0]),
                        guesses.size() == 1
                            ? ""
                            : fmt::format(", and {} more; --trace lists them", guesses.size() - 1));
  }
  DrawProgress(true);
}

int ConsoleReport::Finish() {
  std::string summary = fmt::format("{} passed, {} failed", passed_, failed_);
  if (skipped_ > 0) summary += fmt::format(", {} skipped", skipped_);
  out_ << not_simulated_.Describe() << Colourize(summary, failed_ > 0 ? kRed : kGreen) << std::endl;
  if (had_scenario_error_) return 2;
  return failed_ > 0 ? 1 : 0;
}

}  // namespace scrim::scenarios
