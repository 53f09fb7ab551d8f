#include <atomic>
#include <csignal>
#include <iostream>
#include <limits>

#include "base/error_list.h"
#include "base/table.h"
#include "commands.h"
#include "io/os/disk_files.h"
#include "io/os/parallel.h"
#include "output_file.h"
#include "run_flags.h"
#include "scenarios/engine/read/parameters.h"
#include "scenarios/engine/read/scenario_file.h"
#include "scenarios/report/console_report.h"
#include "scenarios/report/results_line.h"
#include "scenarios/sweep/combinations.h"
#include "scenarios/sweep/sweep_output.h"
#include "terminal.h"

namespace scrim::cmd {
namespace {

constexpr std::int64_t kMaxSweepRuns = 1'000'000;
constexpr int kExitInterrupted = 130;

struct SweepOptions {
  Strings paths;
  std::vector<scenarios::VariedParameter> varied;
  StringMap overrides;
  std::int64_t seed = -1;
  std::int64_t seeds = 5;
  std::int64_t jobs = io::CoreCount();
  Shard shard;
  std::string format = "table";
  std::string results;
  std::string report;
  bool join = false;
  bool no_redact = false;

  void AddTo(Flags& flags) {
    flags.AddArguments("FILE", "A scenario; with --join, files of results", paths);
    flags.AddRepeated("--vary NAME=A,B", "Try each of these values of a parameter",
                      [this](const std::string& text) {
                        return scenarios::ParseVariedParameter(text).map(
                            [this](const auto& parameter) { varied.push_back(parameter); });
                      });
    AddSetFlag(flags, overrides);
    flags.Add("--seed N", "The first seed, instead of the scenario's own", seed, 0,
              std::numeric_limits<std::int64_t>::max() / 2);
    flags.Add("--seeds N", "Run each combination on this many seeds", seeds, 1, kMaxSweepRuns);
    flags.Add("-j,--jobs N", "Run this many at once", jobs, 1, 1024);
    shard.AddTo(flags);
    flags.Add("-o,--output FORMAT", "table, json or csv", format);
    flags.Add("--results FILE", "Write a line of JSON for each run", results);
    flags.Add("--report FILE", "Write a page with a chart of refusals against cost", report);
    flags.AddSwitch("--join", "Run nothing, and make the table from files that --results wrote",
                    join);
    AddNoRedactFlag(flags, no_redact);
  }

  Result<void> Check(const Flags& flags) const {
    if (const Strings known{"table", "json", "csv"}; std::ranges::count(known, format) == 0)
      return Fail("--output: unknown format {}{}", Quote(format), Suggest(format, known));
    if (report == "-" || IsSameFile(report, results))
      return Fail("--report needs a file of its own");
    if (!join && paths.size() > 1) return Fail("scrim sweep takes one scenario, or --join");
    for (const char* flag :
         {"--vary", "--set", "--seed", "--seeds", "--jobs", "--shard", "--results"}) {
      if (join && flags.Given(flag))
        return Fail("{} cannot stand beside --join, which runs nothing", flag);
    }
    return {};
  }
};

std::atomic<bool> sweep_interrupted = false;

/// Draws nothing unless standard error is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t runs) : runs_(runs) { Draw(); }

  void CountRun() {
    ++done_;
    Draw();
  }

  void Clear() const { std::cerr << (is_drawn_ ? "\r\x1b[K" : ""); }

 private:
  void Draw() const {
    constexpr std::size_t kWidth = 30;
    if (!is_drawn_ || runs_ == 0) return;
    std::string line = fmt::format("[{:<{}}] {} of {} runs",
                                   std::string(kWidth * done_ / runs_, '#'), kWidth, done_, runs_);
    if (done_ > 0) {
      const auto left = (std::chrono::steady_clock::now() - start_) / done_ * (runs_ - done_);
      line +=
          fmt::format(", {} left", FormatDuration(std::chrono::ceil<std::chrono::seconds>(left)));
    }
    std::cerr << "\r\x1b[K" + line;
  }

  std::size_t runs_;
  std::size_t done_ = 0;
  bool is_drawn_ = IsTerminal(STDERR_FILENO);
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The scenario once for each combination, so that a bad value is found before anything runs.
Result<std::vector<scenarios::Scenario>> ReadCombinations(Files& files,
                                                          const SweepOptions& options) {
  ASSIGN_OR_RETURN(const auto combinations,
                   scenarios::ListCombinations(options.varied, options.overrides));
  if (std::ssize(combinations) * options.seeds > kMaxSweepRuns)
    return Fail("--vary and --seeds give more than {} runs", kMaxSweepRuns);
  ASSIGN_OR_RETURN(const Document document, ReadDocument(files, options.paths[0]));
  std::vector<scenarios::Scenario> read;
  std::set<std::string> seen;
  for (const StringMap& overrides : combinations) {
    ASSIGN_OR_RETURN(read.emplace_back(), scenarios::ReadScenario(files, document, overrides));
    if (read.size() == 1) {
      RETURN_IF_ERROR(scenarios::CheckOverridesAreDeclared(read, overrides));
    }
    Json values = Json::object();
    for (const auto& [name, texts] : options.varied) {
      const scenarios::Parameter& parameter = read.back().parameters.at(name);
      if (parameter.is_secret && !options.no_redact)
        return Fail("--vary: {} goes into text that is redacted; give --no-redact to show it",
                    name);
      values[name] = parameter.value;
    }
    if (!seen.insert(Dump(values)).second) return Fail("--vary gives {} twice", Dump(values));
  }
  return read;
}

// Every combination gets its first seed before any gets its second, so an early end is fair to all.
Result<void> RunCombinations(Files& files, const SweepOptions& options,
                             scenarios::SweepResults& results) {
  ASSIGN_OR_RETURN(const std::vector<scenarios::Scenario> combinations,
                   ReadCombinations(files, options));
  OutputFile lines;
  RETURN_IF_ERROR(lines.Open(options.results, OutputFile::FileType::kResults, !options.no_redact));
  const std::size_t all_runs = combinations.size() * options.seeds;
  Json plan = {{"runs", all_runs}, {"vary", Json::array()}};
  for (const auto& [name, values] : options.varied) plan["vary"].push_back(name);

  ProgressBar progress(options.shard.SizeOf(all_runs));
  scenarios::NotSimulated not_simulated;
  ErrorList errors;
  std::atomic<bool> has_mistake = false;
  const auto is_cancelled = [&has_mistake] { return sweep_interrupted || has_mistake; };
  for (const int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int) { sweep_interrupted = true; });
  io::RunInParallel(
      options.shard.SizeOf(all_runs), static_cast<int>(options.jobs),
      [&](std::size_t index) -> Task {
        if (is_cancelled()) return nullptr;
        const std::size_t combination = options.shard[index] % combinations.size();
        const scenarios::Scenario& scenario = combinations[combination];
        const std::uint64_t seed = (options.seed < 0 ? scenario.seed : options.seed) +
                                   options.shard[index] / combinations.size();
        scenarios::RunResult result =
            Simulate(scenario, seed, files, {.redact = !options.no_redact}, is_cancelled);
        if (result.verdict == scenarios::RunVerdict::kSkipped) return nullptr;
        return [&, combination, result = std::move(result)] {
          if (result.verdict == scenarios::RunVerdict::kInvalidScenario && !has_mistake) {
            has_mistake = true;
            errors.Add(std::string(Trim(scenarios::DescribeFailure(scenario, result, {}))));
          }
          Json line = scenarios::ResultsLineOf(scenario, result);
          line["sweep"] = plan;
          line["sweep"]["combination"] = combination;
          lines.Write(Dump(line) + "\n");
          errors.Collect(results.Add(Decode(line, scenarios::ReadRunFigures).value()));
          not_simulated.Merge(result.not_simulated, scenario.file);
          progress.CountRun();
        };
      });
  progress.Clear();
  io::PrintToStderr(not_simulated.Describe());
  errors.Collect(lines.Commit());
  return errors.ToResult();
}

Result<void> JoinResults(Files& files, const Strings& paths, scenarios::SweepResults& results) {
  const DocumentSink add = [&results](const Document& line) -> Result<void> {
    if (line.json.contains("steps"))
      return Fail("{}: --join takes results, not a scenario", line.file);
    ASSIGN_OR_RETURN(scenarios::RunFigures run, line.As(scenarios::ReadRunFigures));
    return results.Add(std::move(run)).map_error([&line](const Error& error) {
      return Error{line.Location() + ": " + error.message};
    });
  };
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(std::string bytes, files.Read(path));
    RETURN_IF_ERROR(ReadDocuments(path, std::move(bytes), {add}));
  }
  return {};
}

Result<int> RunSweep(const SweepOptions& options) {
  io::DiskFiles files;
  OutputFile report;
  RETURN_IF_ERROR(
      report.Open(options.report, OutputFile::FileType::kHtmlReport, !options.no_redact));
  scenarios::SweepResults results;
  RETURN_IF_ERROR(options.join ? JoinResults(files, options.paths, results)
                               : RunCombinations(files, options, results));
  const scenarios::SweepTable table = results.Table();
  std::string notes;
  for (const std::string& note : scenarios::SweepNotes(table)) notes += OneLine(note) + "\n";
  std::string rows = FormatTable(scenarios::SweepCells(table)) + notes;
  if (options.format != "table") {
    rows = options.format == "json" ? scenarios::SweepAsJson(table) : scenarios::SweepAsCsv(table);
    io::PrintToStderr(notes);
  }
  // The table goes to stderr when the results go to stdout, so that they can be piped.
  if (options.results == "-") {
    io::PrintToStderr(rows);
  } else {
    RETURN_IF_ERROR(io::Print(rows));
  }
  report.Write(scenarios::SweepAsHtml(table));
  RETURN_IF_ERROR(report.Commit());
  if (sweep_interrupted) return kExitInterrupted;
  // A shard has too few of the runs for a verdict.
  const bool has_answer = std::ranges::any_of(table.rows, &scenarios::SweepRow::is_cheapest);
  return has_answer || !options.shard.is_whole() ? 0 : io::kExitJobFailed;
}

}  // namespace

int SweepCommand(const Strings& arguments) {
  SweepOptions options;
  Flags flags(
      "scrim sweep",
      "Runs a scenario with each combination of parameters, and marks the cheapest that passes.");
  options.AddTo(flags);
  if (const auto status = io::ParseFlagsOrExitStatus(flags, arguments)) return *status;
  const Result<int> status = options.Check(flags).and_then([&] { return RunSweep(options); });
  return status ? *status : io::ReportError(status.error(), io::kExitBadUsage);
}

}  // namespace scrim::cmd
