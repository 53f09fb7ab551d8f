#include "io/kube/http_api.h"
#include "io/os/disk_files.h"
#include "io/os/json_log.h"
#include "io/os/program.h"
#include "locality/locality_job.h"

namespace scrim::cmd {
namespace {

Result<void> WriteLocality(Files& files, io::ClusterConfig config,
                           locality::LocalityJob::Options options) {
  options.node = io::EnvironmentVariable("KUBERNETES_NODE");
  options.error_on_missing_labels = io::EnvironmentVariable("ERROR_ON_MISSING_LABELS") == "1";
  if (options.node.empty())
    return Fail("KUBERNETES_NODE must be set; in a Pod, take it from spec.nodeName");

  io::AsioLoop loop;
  io::JsonLog log;
  Metrics metrics;

  ASSIGN_OR_RETURN(const auto api,
                   io::HttpApi::Make(loop, files, std::move(config), {.request_timeout = 10s}));
  std::optional<Result<void>> job_result;
  const locality::LocalityJob job({loop, log, metrics}, *api, files, std::move(options),
                                  [&](const Result<void>& result) { job_result = result; });
  while (!job_result) loop.RunOnce(Time::max());
  return *job_result;
}

int Main(const Strings& arguments) {
  locality::LocalityJob::Options options;
  io::ClusterFlags cluster;
  Flags flags(
      "scrim-locality",
      "Writes the region and zone of the node KUBERNETES_NODE to the files region, zone and "
      "locality.\n"
      "If a label is missing it writes nothing, and fails only if ERROR_ON_MISSING_LABELS is 1.\n"
      "Flags take one dash or two.");
  flags.AllowOneDash();
  flags.Add("--prefix TEXT", "Goes before the region and the zone", options.prefix);
  flags.Add("--dest FOLDER", "Where to write; it must exist", options.folder);
  flags.Add("--timeout DURATION", "How long to keep trying while the API server is away",
            options.timeout);
  cluster.AddTo(flags);
  if (const auto status = io::ParseFlagsOrExitStatus(flags, arguments)) return *status;
  io::DiskFiles files;
  const Result<io::ClusterConfig> config = cluster.Load(files);
  if (!config) {
    // CockroachDB's locality checker, which this replaces, exits with 1 if it finds no cluster.
    const int status = flags.Given("--kubeconfig") ? io::kExitBadUsage : io::kExitJobFailed;
    return io::ReportError(config.error(), status);
  }
  const Result<void> written = WriteLocality(files, *config, options);
  return written ? 0 : io::ReportError(written.error(), io::kExitJobFailed);
}

}  // namespace
}  // namespace scrim::cmd

int main(int argc, char** argv) { return scrim::cmd::Main({argv + 1, argv + argc}); }
