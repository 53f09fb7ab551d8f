#include "scenarios/report/console.h"

namespace scrim::scenarios {
namespace {

constexpr int kRed = 31;
constexpr int kGreen = 32;
constexpr int kYellow = 33;
constexpr std::string_view kClearLine = "\r\x1b[K";

}  // namespace

std::string DescribeFailure(const Scenario& scenario, const RunResult& result,
                            const ClusterName& cluster) {
  const Duration at = std::chrono::floor<std::chrono::milliseconds>(result.at);
  std::string text =
      fmt::format("{}:{}  at {}  seed {}\n  {}\n", OneLine(scenario.file), result.line,
                  FormatDuration(at), result.seed, OneLine(result.message));
  if (result.verdict == Verdict::kMistake) return text;
  text += Printable(Join(result.reports, ""));
  if (!result.last_changes.empty())
    text += "  last changes:\n  " + Join(result.last_changes, "\n  ") + "\n";
  std::string where = cluster.kubeconfig.empty() ? fmt::format("--seed {}", result.seed)
                                                 : "--cluster " + ForShell(cluster.kubeconfig);
  if (!cluster.context.empty()) where += " --context " + ForShell(cluster.context);
  return text +
         OneLine(
             fmt::format("  rerun: scrim run {} {} --trace -", ForShell(scenario.file), where)) +
         "\n";
}

std::string Console::Paint(std::string_view word, int colour) const {
  return options_.colour ? fmt::format("\x1b[1;{}m{}\x1b[0m", colour, word) : std::string(word);
}

void Console::Add(const Scenario& scenario, const RunResult& result) {
  if (options_.progress != nullptr) *options_.progress << kClearLine << std::flush;
  if (result.verdict == Verdict::kPassed) {
    ++passed_;
  } else if (result.verdict == Verdict::kSkipped) {
    ++skipped_;
  } else {
    ++failed_;
    const bool mistake = result.verdict == Verdict::kMistake;
    mistaken_ = mistaken_ || mistake;
    if (failing_seeds_.empty())
      out_ << Paint(mistake ? "ERROR" : "FAIL", kRed) << " "
           << DescribeFailure(scenario, result, options_.cluster);
    failing_seeds_.push_back(std::to_string(result.seed));
  }
  const std::size_t done = passed_ + failed_ + skipped_;
  if (done % options_.runs_per_scenario == 0) EndScenario(scenario, result);
  out_.flush();
  if (options_.progress != nullptr && done < options_.runs) {
    *options_.progress << fmt::format("{} of {} runs, {} failed", done, options_.runs, failed_)
                       << std::flush;
  }
}

void Console::EndScenario(const Scenario& scenario, const RunResult& last) {
  constexpr std::size_t kSeedsShown = 10;
  Strings seeds = std::exchange(failing_seeds_, {});
  const std::size_t failures = seeds.size();
  if (failures > kSeedsShown) {
    seeds.resize(kSeedsShown);
    seeds.emplace_back("...");
  }
  if (failures > 1) {
    out_ << fmt::format("  failed on {} of {} seeds: {}\n", failures, options_.runs_per_scenario,
                        Join(seeds));
  } else if (last.verdict == Verdict::kSkipped) {
    out_ << Paint("skip", kYellow) << " " << OneLine(scenario.file + "  " + last.message) << "\n";
  } else if (failures == 0) {
    out_ << Paint("ok", kGreen) << "   " << OneLine(scenario.file) << "\n";
  }
  if (failures == 0 && !last.reports.empty()) {
    if (options_.runs_per_scenario > 1) out_ << fmt::format("  on seed {}:\n", last.seed);
    out_ << Printable(Join(last.reports, ""));
  }
  for (const Failure& miss : last.misses) {
    if (options_.runs_per_scenario == 1)
      out_ << fmt::format("  missed line {}: {}\n", miss.line, OneLine(miss.message));
  }
  if (const Strings& guesses = last.guesses; !guesses.empty()) {
    out_ << fmt::format("  guessed {}{}\n", OneLine(guesses[0]),
                        guesses.size() == 1
                            ? ""
                            : fmt::format(", and {} more; --trace lists them", guesses.size() - 1));
  }
}

int Console::Finish() {
  std::string summary = fmt::format("{} passed, {} failed", passed_, failed_);
  if (skipped_ > 0) summary += fmt::format(", {} skipped", skipped_);
  out_ << Paint(summary, failed_ > 0 ? kRed : kGreen) << std::endl;
  if (mistaken_) return 2;
  return failed_ > 0 ? 1 : 0;
}

}  // namespace scrim::scenarios
