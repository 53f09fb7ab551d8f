#include <atomic>
#include <csignal>
#include <filesystem>
#include <iostream>
#include <limits>

#include "base/problems.h"
#include "commands.h"
#include "io/os/disk_files.h"
#include "io/os/parallel.h"
#include "output.h"
#include "scenarios/engine/read/suite.h"
#include "scenarios/engine/scenario_text.h"
#include "scenarios/fuzz/campaign.h"
#include "scenarios/fuzz/shrink.h"
#include "scenarios/report/console.h"
#include "scenarios/report/page.h"
#include "terminal.h"

namespace scrim::cmd {
namespace {

using scenarios::Campaign;
using scenarios::Findings;
using scenarios::Trial;
using WallClock = std::chrono::steady_clock;

struct FuzzOptions {
  Strings paths;
  std::int64_t seed = 1;
  std::int64_t seeds = 200;
  Duration span{};
  std::int64_t jobs = io::CoreCount();
  std::string folder = "fuzz-failures";
  std::string report;
  bool strict = false;
  bool fail_fast = false;
  bool print = false;
  bool no_redact = false;

  void AddTo(Flags& flags) {
    flags.AddArguments("SCENARIO",
                       "Files or folders to weave faults into; with none, scenarios are invented",
                       paths, false);
    flags.Add("--seeds N", "Try this many seeds, on each scenario", seeds, 1, 1'000'000'000);
    flags.Add("--for DURATION", "Search for this long instead", span);
    flags.Add("--seed N", "The first seed", seed, 0, std::numeric_limits<std::int64_t>::max() / 2);
    flags.Add("-j,--jobs N", "Run this many at once", jobs, 1, 1024);
    flags.Add("-o,--output FOLDER", "Where shrunk failures go", folder);
    flags.Add("--report FILE", "Write a page with the timeline of each shrunk failure", report);
    flags.AddSwitch(
        "--strict",
        "Hold a scenario's own steps to their word under faults, and not only the invariants",
        strict);
    flags.AddSwitch("--fail-fast", "End the search at the first failure", fail_fast);
    flags.AddSwitch("--print", "Print the scenario of --seed, and run nothing", print);
    AddNoRedact(flags, no_redact);
  }

  /// An invented scenario holds no secret.
  Json Shown(Json draft) const {
    return no_redact || paths.empty() ? draft : scenarios::Redacted(std::move(draft));
  }

  Result<void> Check(const Flags& flags) {
    if (strict && paths.empty()) return Fail("--strict needs a scenario");
    if (report == "-") return Fail("--report needs a file");
    for (const char* flag : {"--seeds", "--for", "--report", "--output", "--fail-fast"}) {
      if (print && flags.Given(flag))
        return Fail("{} cannot stand beside --print, which runs nothing", flag);
    }
    if (!flags.Given("--for")) return {};
    if (flags.Given("--seeds")) return Fail("--for cannot stand beside --seeds");
    if (span == 0s) return Fail("--for must be longer than 0");
    seeds = 1'000'000'000;
    return {};
  }
};

std::atomic<bool> interrupted = false;

/// A line that is redrawn on a terminal, and elsewhere one every ten seconds.
class Progress {
 public:
  explicit Progress(std::string goal) : goal_(std::move(goal)) {}

  Duration elapsed() const { return WallClock::now() - start_; }

  void Show(const Findings& findings) {
    if (elapsed() < shown_ + (redraws_ ? Duration(100ms) : 10s)) return;
    shown_ = elapsed();
    Clear();
    std::cerr << fmt::format("{} runs in {}, of {}; {} failed{}",
                             findings.passed() + findings.failed(),
                             FormatDuration(std::chrono::floor<std::chrono::seconds>(shown_)),
                             goal_, findings.failed(), redraws_ ? "" : "\n");
  }

  void Clear() const { std::cerr << (redraws_ ? "\r\x1b[K" : ""); }

 private:
  std::string goal_;
  bool redraws_ = IsTerminal(STDERR_FILENO);
  WallClock::time_point start_ = WallClock::now();
  Duration shown_{};
};

Result<Campaign> PlanCampaign(Files& files, const FuzzOptions& options) {
  std::vector<scenarios::Fabric> fabrics;
  if (!options.paths.empty()) {
    ASSIGN_OR_RETURN(const auto suite, scenarios::ReadSuite(files, options.paths));
    for (const scenarios::Scenario& scenario : suite) {
      ASSIGN_OR_RETURN(fabrics.emplace_back(),
                       scenarios::MakeFabric(files, scenario, std::filesystem::current_path()));
    }
  }
  return Campaign(files, std::move(fabrics), options.seed, options.strict);
}

Findings Search(const Campaign& campaign, const FuzzOptions& options) {
  const std::size_t runs = campaign.RunsFor(options.seeds);
  Progress progress(options.span > 0s ? FormatDuration(options.span) : std::to_string(runs));
  Findings findings;
  std::atomic<bool> over = false;
  std::signal(SIGINT, [](int) { interrupted = true; });

  io::RunInParallel(runs, static_cast<int>(options.jobs), [&](std::size_t run) -> Task {
    // The first run is always made, so that a search of nothing cannot pass.
    const bool out_of_time = run > 0 && options.span > 0s && progress.elapsed() >= options.span;
    if (over || interrupted || out_of_time) return nullptr;
    Trial trial = campaign.Plan(run);
    trial.result = campaign.Try(trial.draft);
    return [&, trial = std::move(trial)] {
      if (over) return;
      if (findings.Add(trial)) {
        progress.Clear();
        io::PrintToStderr(fmt::format("found after {:.1f}s, on {}: {}\n",
                                      std::chrono::duration<double>(progress.elapsed()).count(),
                                      OneLine(trial.Name()), OneLine(trial.result.message)));
        over = options.fail_fast;
      }
      progress.Show(findings);
    };
  });
  std::signal(SIGINT, SIG_DFL);
  progress.Clear();
  return findings;
}

/// Writes the scenario, and reports the run of that very file.
Result<void> Publish(Files& files, const Findings::Finding& finding, Json shrunk,
                     const FuzzOptions& options, scenarios::Page& page) {
  const Trial& trial = finding.first;
  const std::string stem =
      trial.origin.empty() ? "" : std::filesystem::path(trial.origin).stem().string() + "-";
  shrunk["name"] = fmt::format("Shrunk from {}", trial.Name());
  shrunk = options.Shown(std::move(shrunk));
  const std::string text = Printable(scenarios::TextOf(shrunk));

  // An earlier search's file may be the only copy of its failure, and may have been edited.
  std::string path = Resolve(options.folder, fmt::format("{}seed-{}.yaml", stem, trial.seed));
  for (int copy = 2; files.Read(path).value_or(text) != text; ++copy)
    path = Resolve(options.folder, fmt::format("{}seed-{}-{}.yaml", stem, trial.seed, copy));
  std::error_code ignored;  // Writing tells.
  std::filesystem::create_directories(options.folder, ignored);
  RETURN_IF_ERROR(WriteEditable(path, text, !options.no_redact).map_error([&](const Error& error) {
    return Error{fmt::format("{}\nIt would have held:\n{}", error.message, text)};
  }));

  ASSIGN_OR_RETURN(const scenarios::Scenario scenario, scenarios::ReadDraft(files, path, shrunk));
  const scenarios::RunResult result =
      Simulate(scenario, scenario.seed, files,
               {.keep_lines = !options.report.empty(), .redact = !options.no_redact});
  page.Add(scenario, result);
  const bool fails_alike =
      options.no_redact || scenarios::SymptomOf(result) == scenarios::SymptomOf(trial.result);
  return io::Print(fmt::format(
      "FAIL {}  shrunk from {} steps to {}; first on {}, and on {} in all\n{}",
      scenarios::DescribeFailure(scenario, fails_alike ? result : trial.result, {}),
      trial.draft["steps"].size(), scenario.steps.size(), OneLine(trial.Name()),
      Counted(finding.count, "seed"),
      fails_alike
          ? ""
          : "  redacted, the file does not fail in this way; --no-redact writes one that does\n"));
}

Result<int> FuzzWith(const FuzzOptions& options) {
  io::DiskFiles files;
  ASSIGN_OR_RETURN(const Campaign campaign, PlanCampaign(files, options));
  if (options.print) {
    Output output;
    RETURN_IF_ERROR(output.Open("-", Output::Kind::kEditable, !options.no_redact));
    for (std::size_t run = 0; run < campaign.RunsFor(1); ++run) {
      if (run > 0) output.Write("---\n");
      RETURN_IF_ERROR(output.Write(scenarios::TextOf(options.Shown(campaign.Plan(run).draft))));
    }
    return 0;
  }
  Output report;
  RETURN_IF_ERROR(report.Open(options.report, Output::Kind::kPage, !options.no_redact));

  const Findings findings = Search(campaign, options);
  const auto& failures = findings.failures();
  if (!failures.empty()) std::cerr << "shrinking " << Counted(failures.size(), "failure") << "\n";
  scenarios::Page page;
  Problems problems;
  io::RunInParallel(failures.size(), static_cast<int>(options.jobs), [&](std::size_t i) -> Task {
    return [&, i, shrunk = campaign.Shrink(failures[i].first)] {
      problems.Take(Publish(files, failures[i], shrunk, options, page));
    };
  });

  report.Write(page.Html());
  std::cout << findings.Coverage(campaign.Faults())
            << fmt::format("{} passed, {} failed\n", findings.passed(), findings.failed());
  problems.Take(report.Commit());
  RETURN_IF_ERROR(problems.Check());
  const auto is_mistake = [](const Findings::Finding& finding) {
    return finding.first.result.verdict == scenarios::Verdict::kMistake;
  };
  if (std::ranges::any_of(failures, is_mistake)) return io::kBadUsage;
  return failures.empty() ? 0 : io::kJobFailed;
}

}  // namespace

int Fuzz(const Strings& arguments) {
  FuzzOptions options;
  Flags flags(
      "scrim fuzz",
      "Searches random workloads and faults for a broken invariant, and shrinks what it finds.");
  options.AddTo(flags);
  if (const auto status = io::ParseOrExit(flags, arguments)) return *status;
  const Result<int> status = options.Check(flags).and_then([&] { return FuzzWith(options); });
  return status ? *status : io::Report(status.error(), io::kBadUsage);
}

}  // namespace scrim::cmd
