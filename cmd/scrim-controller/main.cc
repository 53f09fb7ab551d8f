#include <jemalloc/jemalloc.h>

#include <iostream>

#include "app/controller/controller_process.h"
#include "app/process/log_level.h"
#include "base/error_list.h"
#include "base/hash.h"
#include "io/grpc/ads_server.h"
#include "io/http/beast_server.h"
#include "io/http_client/beast_client.h"
#include "io/kube/http_api.h"
#include "io/loop/real_process.h"
#include "io/loopback/loopback_client.h"
#include "io/os/disk_files.h"
#include "io/os/json_log.h"
#include "io/os/process_metrics.h"
#include "io/os/program.h"
#include "locality/watched_node_labels.h"

namespace scrim::cmd {
namespace {

class RealListeners final : public app::Listeners {
 public:
  explicit RealListeners(io::AsioLoop& loop) : loop_(loop) {}

  Result<Handle> ServeHttp(const HostPort& address, http::Handler& handler) override {
    return io::ServeHttp(loop_, address, handler);
  }

  Result<Handle> ServeHttps(const HostPort& address, const Tls& tls,
                            http::Handler& handler) override {
    return io::ServeHttps(loop_, address, tls, handler);
  }

  Result<Handle> ServeXds(const std::string& address, const Tls& tls,
                          OnXdsStream on_stream) override {
    return io::ServeAds(loop_, address, tls, std::move(on_stream));
  }

 private:
  io::AsioLoop& loop_;
};

struct Options {
  app::ControllerOptions controller;
  app::ProcessOptions process;
  io::ClusterFlags cluster;
  io::HttpApiLimits limits;
  Severity log_level = Severity::kInfo;

  void AddTo(Flags& flags) {
    app::AddLogLevelFlag(flags, log_level);
    controller.AddTo(flags);
    process.AddTo(flags);
    cluster.AddTo(flags);
    flags.Add("--kube-qps N", "Requests a second to the API server", limits.rate, 1, 1'000'000);
    flags.Add("--kube-burst N", "Requests at once after a pause", limits.burst, 1, 1'000'000);
  }
};

/// Also makes the cluster's namespace the default of `--lease-namespace`.
Result<std::unique_ptr<io::HttpApi>> MakeApi(Options& options, const Flags& flags,
                                             io::AsioLoop& loop, Files& files) {
  ASSIGN_OR_RETURN(io::ClusterConfig cluster, options.cluster.Load(files));
  if (!flags.Given("--lease-namespace")) options.controller.lease.ns = cluster.ns;
  return io::HttpApi::Make(loop, files, std::move(cluster), options.limits);
}

// A restarted container keeps its Pod's name, and so takes its Lease back at once.
std::string ReplicaIdentity(Runtime& runtime) {
  const std::string pod = io::EnvironmentVariable("POD_NAME");
  return pod.empty() ? "scrim-" + Hex(runtime.Random()) : pod;
}

Result<void> Run(const app::ProcessConfig& config, io::AsioLoop& loop, kube::Api& api, Files& files,
                 Log& log) {
  Metrics metrics;
  const Handle process_metrics = io::ExportProcessMetrics(metrics);
  const Env env{loop, log, metrics};
  io::RealProcess process(loop);
  RealListeners listeners(loop);
  app::ControllerProcess::Dependencies dependencies{{env, api, nullptr, files}, process, listeners};
  io::BeastClient webhooks(loop);
  dependencies.controller.webhooks = &webhooks;
  std::optional<locality::WatchedNodeLabels> nodes;
  if (config.controller.options.enabled.gateway) {
    nodes.emplace(env, api);
    dependencies.controller.nodes = &*nodes;
  }
  if (!config.options.envoy_admin.empty())
    dependencies.envoy_admin = std::bind_front(io::SendToUnixSocket, config.options.envoy_admin);
  app::ControllerProcess controller(dependencies, config, ReplicaIdentity(loop));
  return process.Run();
}

int Main(const Strings& arguments) {
  Options options;
  Flags flags(
      "scrim-controller",
      "Runs a cluster's GameServers, and serves its Services to Envoy and gRPC clients over xDS.\n"
      "A flag beats its [VARIABLE].");
  options.AddTo(flags);
  ErrorList errors;
  const auto help = errors.Collect(flags.Parse(arguments, io::EnvironmentVariables()));
  if (help) {
    std::cout << *help;
    return std::cout.good() ? 0 : io::kExitJobFailed;
  }
  io::DiskFiles files;
  io::AsioLoop loop;
  const auto api = errors.Collect(MakeApi(options, flags, loop, files));
  const app::ProcessConfig config =
      errors.Collect(app::ProcessConfig::Load(options.controller, options.process, files));
  const Result<void> valid = errors.ToResult();
  if (!valid) return io::ReportError(valid.error(), io::kExitBadUsage);

  static io::JsonLog json_log;
  static FilteredLog log(json_log, options.log_level);
  io::SendGrpcLogsTo(log);
  const Result<void> result = Run(config, loop, *api, files, log);
  if (!result) log.Write(Severity::kError, result.error().message);
  return result ? 0 : io::kExitJobFailed;
}

}  // namespace
}  // namespace scrim::cmd

// Lists are parsed on many threads. With a heap for each, none could reuse what another has freed.
// For the same reason, each thread keeps only a few small blocks for itself.
const char* malloc_conf =
    "narenas:1,thp:never,tcache_max:256,tcache_nslots_small_min:2,tcache_nslots_small_max:16";

int main(int argc, char** argv) { return scrim::cmd::Main({argv + 1, argv + argc}); }
