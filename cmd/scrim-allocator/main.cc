#include <jemalloc/jemalloc.h>

#include "app/allocator/allocator_process.h"
#include "app/process/log_level.h"
#include "base/error_list.h"
#include "io/http/beast_server.h"
#include "io/kube/http_api.h"
#include "io/loop/real_process.h"
#include "io/os/disk_files.h"
#include "io/os/json_log.h"
#include "io/os/process_metrics.h"
#include "io/os/program.h"
#include "io/shared_port/shared_port.h"

namespace scrim::cmd {
namespace {

class RealAllocatorListeners final : public app::AllocatorListeners {
 public:
  explicit RealAllocatorListeners(io::AsioLoop& loop) : loop_(loop) {}

  Result<Handle> ServeHttp(const HostPort& address, http::Handler& handler) override {
    return io::ServeHttp(loop_, address, handler);
  }

  Result<Handle> ServeGrpcAndRest(const HostPort& address, const Tls& tls, rpc::Handler& grpc,
                                  http::Handler& rest) override {
    return io::ServeGrpcAndRest(loop_, address, tls, grpc, rest, go_away_);
  }

  void SendClientsAway() override { go_away_.Emit(); }

 private:
  io::AsioLoop& loop_;
  Signal<> go_away_;
};

struct AllocatorFlags {
  app::AllocatorOptions allocator;
  io::ClusterFlags cluster;
  io::HttpApiLimits limits{.rate = 400, .burst = 500};
  Severity log_level = Severity::kInfo;

  void AddTo(Flags& flags) {
    app::AddLogLevelFlag(flags, log_level);
    allocator.AddTo(flags);
    cluster.AddTo(flags);
    flags.Add("--api-server-qps N", "Requests a second to the API server", limits.rate, 1,
              1'000'000);
    flags.FallBackToEnvironment("API_SERVER_QPS");
    flags.Add("--api-server-qps-burst N", "Requests at once after a pause", limits.burst, 1,
              1'000'000);
    flags.FallBackToEnvironment("API_SERVER_QPS_BURST");
    flags.Section("Agones's flags that have no effect, as Scrim has no batches and one cluster");
    for (const char* name : kFlagsWithoutEffect)
      flags.Add(fmt::format("{} DURATION", name), "",
                [](const std::string& text) { return ParseDuration(text).map([](Duration) {}); });
  }

  static constexpr std::array kFlagsWithoutEffect{"--allocation-batch-wait-time",
                                                  "--remote-allocation-timeout",
                                                  "--total-remote-allocation-timeout"};
};

int RunAllocator(const Strings& arguments) {
  AllocatorFlags options;
  Flags flags("scrim-allocator",
              "Allocates GameServers for matchmakers, over gRPC and REST.\n"
              "A flag beats its [VARIABLE].");
  options.AddTo(flags);
  if (const auto status = io::ParseFlagsOrExitStatus(flags, arguments)) return *status;
  io::DiskFiles files;
  io::AsioLoop loop;
  ErrorList errors;
  errors.Collect(options.allocator.Check());
  errors.Collect(app::AllocatorCertificates::Load(options.allocator, files));
  const auto api =
      errors.Collect(options.cluster.Load(files).and_then([&](io::ClusterConfig cluster) {
        return io::HttpApi::Make(loop, files, std::move(cluster), options.limits);
      }));
  const Result<void> valid = errors.ToResult();
  if (!valid) return io::ReportError(valid.error(), io::kExitBadUsage);

  io::JsonLog json_log;
  FilteredLog log(json_log, options.log_level);
  for (const char* name : AllocatorFlags::kFlagsWithoutEffect) {
    if (flags.Given(name)) log.Warn("{} has no effect", name);
  }
  Metrics metrics;
  const Handle process_metrics = io::ExportProcessMetrics(metrics);
  io::RealProcess process(loop);
  RealAllocatorListeners listeners(loop);
  app::AllocatorProcess allocator({{loop, log, metrics}, *api, files, process, listeners},
                                  options.allocator);
  const Result<void> result = process.Run();
  if (!result) log.Write(Severity::kError, result.error().message);
  return result ? 0 : io::kExitJobFailed;
}

}  // namespace
}  // namespace scrim::cmd

// Lists are parsed on many threads. With a heap for each, none could reuse what another has freed.
const char* malloc_conf = "narenas:1,thp:never";

int main(int argc, char** argv) { return scrim::cmd::RunAllocator({argv + 1, argv + argc}); }
