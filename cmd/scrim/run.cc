#include <unistd.h>

#include <chrono>
#include <iostream>
#include <limits>

#include "base/problems.h"
#include "commands.h"
#include "io/os/disk_files.h"
#include "io/os/parallel.h"
#include "io/os/program.h"
#include "output.h"
#include "scenarios/engine/read/suite.h"
#include "scenarios/local/real_cluster.h"
#include "scenarios/report/console.h"
#include "scenarios/report/junit.h"
#include "scenarios/report/page.h"
#include "terminal.h"

namespace scrim::cmd {
namespace {

using scenarios::RunResult;
using scenarios::Scenario;

struct RunOptions {
  Strings paths;
  std::int64_t seed = -1;
  std::int64_t seeds = 1;
  std::int64_t jobs = io::CoreCount();
  std::string filter;
  std::string junit;
  std::string trace;
  std::string report;
  bool no_redact = false;
  io::ClusterFlags cluster;

  void AddTo(Flags& flags) {
    flags.AddArguments("PATH", "Scenario files, or folders of them", paths);
    flags.Add("--seed N", "Use this seed instead of each scenario's own", seed, 0,
              std::numeric_limits<std::int64_t>::max());
    flags.Add("--seeds N", "Run each scenario on this many seeds, counting up", seeds, 1,
              100'000'000);
    flags.Add("--filter TEXT", "Run only those whose path or name contains this, in any case",
              filter);
    flags.Add("-j,--jobs N", "Run this many at once", jobs, 1, 1024);
    flags.Add("--junit FILE", "Write a JUnit report", junit);
    flags.Add("--trace FILE", "Write every event as a line of JSON; - is standard output", trace);
    flags.Add("--report FILE",
              "Write a page with the timeline of each scenario's first run and first failure",
              report);
    AddNoRedact(flags, no_redact);
    flags.Add("--cluster KUBECONFIG", "Run on this real, disposable API server instead",
              cluster.kubeconfig);
    flags.Add("--context NAME", "With --cluster, instead of the current context", cluster.context);
  }

  Result<void> Check(const Flags& flags) {
    if (IsSameFile(trace, junit)) return Fail("--trace and --junit name the same file");
    if (report == "-" || IsSameFile(report, trace) || IsSameFile(report, junit))
      return Fail("--report needs a file of its own");
    if (!flags.Given("--cluster"))
      return flags.Given("--context") ? Fail("--context needs --cluster") : Result<void>();
    if (cluster.kubeconfig.empty()) return Fail("--cluster needs the path of a kubeconfig");
    for (const char* flag : {"--seed", "--seeds", "--jobs"}) {
      if (flags.Given(flag))
        return Fail(
            "{} cannot stand beside --cluster, which runs each scenario once, alone and in real "
            "time",
            flag);
    }
    jobs = 1;
    return {};
  }
};

Result<std::vector<Scenario>> Select(Files& files, const RunOptions& options) {
  ASSIGN_OR_RETURN(std::vector<Scenario> suite, scenarios::ReadSuite(files, options.paths));
  std::erase_if(suite, [text = Lowercase(options.filter)](const Scenario& scenario) {
    return Lowercase(scenario.file + "\n" + scenario.name).find(text) == std::string::npos;
  });
  if (suite.empty()) return Fail("--filter {} matches no scenario", Quote(options.filter));
  return suite;
}

Result<int> RunSuite(const RunOptions& options) {
  io::DiskFiles files;
  ASSIGN_OR_RETURN(const std::vector<Scenario> suite, Select(files, options));
  std::unique_ptr<scenarios::RealCluster> cluster;
  if (!options.cluster.kubeconfig.empty()) {
    ASSIGN_OR_RETURN(cluster, scenarios::RealCluster::Connect(files, options.cluster));
  }
  Output trace;
  Output junit;
  Output report;
  const scenarios::TraceOptions tracing{
      .keep_lines = !options.trace.empty() || !options.report.empty(),
      .redact = !options.no_redact};
  RETURN_IF_ERROR(trace.Open(options.trace, Output::Kind::kTrace, tracing.redact));
  RETURN_IF_ERROR(junit.Open(options.junit, Output::Kind::kJUnit, tracing.redact));
  RETURN_IF_ERROR(report.Open(options.report, Output::Kind::kPage, tracing.redact));

  // The report gives way to a file on standard output, so that the file can be piped.
  const bool on_stderr = options.trace == "-" || options.junit == "-";
  const auto seeds = static_cast<std::size_t>(options.seeds);
  const scenarios::Console::Options style{
      .colour = IsTerminal(on_stderr ? STDERR_FILENO : STDOUT_FILENO) &&
                io::EnvironmentVariable("NO_COLOR").empty(),
      .progress = !on_stderr && IsTerminal(STDERR_FILENO) ? &std::cerr : nullptr,
      .runs_per_scenario = seeds,
      .runs = suite.size() * seeds,
      .cluster = {options.cluster.kubeconfig, options.cluster.context}};
  scenarios::Console console(on_stderr ? std::cerr : std::cout, style);
  scenarios::JUnitReport cases;
  scenarios::Page page;
  io::RunInParallel(style.runs, static_cast<int>(options.jobs), [&](std::size_t index) -> Task {
    const Scenario& scenario = suite[index / seeds];
    const std::uint64_t seed = (options.seed < 0 ? scenario.seed : options.seed) + index % seeds;
    const auto start = std::chrono::steady_clock::now();
    RunResult result = cluster != nullptr ? cluster->Run(scenario, tracing)
                                          : scenarios::Simulate(scenario, seed, files, tracing);
    return [&, result = std::move(result), took = std::chrono::steady_clock::now() - start] {
      trace.Write(result.trace);
      if (!options.junit.empty()) cases.Add(scenario, result, took, style.cluster);
      if (!options.report.empty()) page.Offer(scenario, result);
      console.Add(scenario, result);
    };
  });
  junit.Write(cases.Xml());
  report.Write(page.Html());
  const int status = console.Finish();
  Problems problems;
  for (Output* output : {&trace, &junit, &report}) problems.Take(output->Commit());
  RETURN_IF_ERROR(problems.Check());
  return status;
}

}  // namespace

int Run(const Strings& arguments) {
  RunOptions options;
  Flags flags("scrim run",
              "Runs scenarios against the production controller in a simulated cluster.");
  options.AddTo(flags);
  if (const auto status = io::ParseOrExit(flags, arguments)) return *status;
  const Result<int> status = options.Check(flags).and_then([&] { return RunSuite(options); });
  return status ? *status : io::Report(status.error(), io::kBadUsage);
}

}  // namespace scrim::cmd
