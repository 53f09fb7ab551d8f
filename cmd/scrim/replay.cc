#include "scenarios/replay/replay.h"

#include <limits>

#include "base/problems.h"
#include "commands.h"
#include "io/os/disk_files.h"
#include "io/os/parallel.h"
#include "io/os/program.h"
#include "output.h"
#include "scenarios/report/console.h"
#include "scenarios/report/page.h"

namespace scrim::cmd {
namespace {

using Outcome = scenarios::Replay::Outcome;

struct ReplayOptions : scenarios::Replay::Options {
  std::int64_t seed = 1;
  std::int64_t seeds = 1;
  std::int64_t jobs = io::CoreCount();
  std::string output;
  std::string report;
  bool no_redact = false;

  void AddTo(Flags& flags) {
    const auto into = [](Strings& list) {
      return [&list](const std::string& value) {
        list.push_back(value);
        return Result<void>();
      };
    };
    flags.AddArguments("FILE", "Recordings, dumps, watch streams, audit logs, or folders of them",
                       paths);
    flags.Add("-o,--output SCENARIO", "Write the replay as a scenario; - is standard output",
              output);
    flags.Add("--report FILE", "Write a page with its timeline", report);
    AddNoRedact(flags, no_redact);
    flags.Add("--seed N", "The first seed", seed, 0, std::numeric_limits<std::int64_t>::max() / 2);
    flags.Add("--seeds N",
              "Search this many timings, for one that breaks an invariant or else is nearest to "
              "the field",
              seeds, 1, 100'000'000);
    flags.Add("-j,--jobs N", "Run this many at once", jobs, 1, 1024);
    flags.AddRepeated("--controller FLAG",
                      "A flag for our controller, as in --controller=--master; repeatable",
                      into(controller_flags));
    flags.AddRepeated(
        "--old-controller NAME",
        "A further user, user agent or field manager of the old controller; repeatable",
        into(old_controller));
  }

  Result<void> Check() {
    if (report == "-" || IsSameFile(report, output))
      return Fail("--report needs a file of its own");
    if (!output.empty() && output != "-") file = output;
    redact = !no_redact;
    return {};
  }
};

struct Timings {
  std::optional<Outcome> best;
  std::size_t failed = 0;
  std::size_t alike = 0;

  void Add(const Outcome& outcome) {
    const auto rank = [](const Outcome& of) {
      return std::tuple(of.result.verdict == scenarios::Verdict::kPassed, of.comparison.differences,
                        of.result.misses.size());
    };
    const bool passed = outcome.result.verdict == scenarios::Verdict::kPassed;
    failed += passed ? 0 : 1;
    alike += passed && outcome.comparison.differences == 0 ? 1 : 0;
    if (!best || rank(outcome) < rank(*best)) best = outcome;
  }
};

std::string Conclusion(const scenarios::Replay& replay, const Timings& search,
                       const ReplayOptions& options) {
  const auto& [result, comparison] = *search.best;
  std::string text;
  if (result.verdict != scenarios::Verdict::kPassed) {
    text = "FAIL " + DescribeFailure(replay.scenario(), result, {});
    if (options.file != options.output)
      text = text.substr(0, text.rfind("  rerun:")) +
             "  -o FILE writes the scenario that this line is in\n";
  } else if (comparison.compared == 0) {
    text = "Nothing can be compared: that takes GameServers, or Services with their endpoints.\n";
  } else {
    text = fmt::format(
        "On seed {}, ours ends {}.\n", result.seed,
        comparison.differences == 0
            ? "with no difference from the field"
            : "with " + Counted(comparison.differences, "difference") + " from the field");
  }
  if (options.seeds > 1 && comparison.compared > 0)
    text += fmt::format("{} of {} seeds end with no difference.\n", search.alike, options.seeds);
  return text + fmt::format("{} passed, {} failed\n", options.seeds - search.failed, search.failed);
}

Result<int> ReplayWith(const ReplayOptions& options) {
  io::DiskFiles files;
  ASSIGN_OR_RETURN(const scenarios::Replay replay, scenarios::Replay::Prepare(files, options));
  Output output;
  Output report;
  RETURN_IF_ERROR(output.Open(options.output, Output::Kind::kEditable, options.redact));
  RETURN_IF_ERROR(report.Open(options.report, Output::Kind::kPage, options.redact));

  // The scenario is redacted already, and the page should have the same stand-ins.
  const scenarios::TraceOptions tracing{.keep_lines = !options.report.empty(), .redact = false};
  Timings search;
  io::RunInParallel(options.seeds, static_cast<int>(options.jobs), [&](std::size_t i) -> Task {
    return [&search, outcome = replay.Run(options.seed + i, tracing)] { search.Add(outcome); };
  });

  const std::string description = replay.Describe(*search.best);
  if (!options.output.empty()) output.Write(replay.Text(search.best->result.seed));
  scenarios::Page page;
  page.Add(replay.scenario(), search.best->result, description);
  report.Write(page.Html());
  Problems problems;
  problems.Take(output.Commit());
  problems.Take(report.Commit());
  const std::string text = description + "\n" + Conclusion(replay, search, options);
  if (options.output == "-") {
    io::PrintToStderr(text);
  } else {
    problems.Take(io::Print(text));
  }
  RETURN_IF_ERROR(problems.Check());
  return search.failed > 0 ? io::kJobFailed : 0;
}

}  // namespace

int Replay(const Strings& arguments) {
  ReplayOptions options;
  Flags flags(
      "scrim replay",
      "Runs our controller on what happened in a real cluster, offline, and compares the results.");
  options.AddTo(flags);
  if (const auto status = io::ParseOrExit(flags, arguments)) return *status;
  const Result<int> status = options.Check().and_then([&] { return ReplayWith(options); });
  return status ? *status : io::Report(status.error(), io::kBadUsage);
}

}  // namespace scrim::cmd
