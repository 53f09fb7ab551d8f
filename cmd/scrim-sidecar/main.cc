#include <malloc.h>

#include "app/sidecar/sidecar.h"
#include "io/http/beast_server.h"
#include "io/http2/grpc_server.h"
#include "io/kube/http_api.h"
#include "io/loop/real_process.h"
#include "io/os/disk_files.h"
#include "io/os/json_log.h"
#include "io/os/program.h"
#include "sdk/local_game_server_store.h"

namespace scrim::cmd {
namespace {

/// How long the loop runs after the exit, to send the last replies and watch events.
constexpr Duration kFlushTime = 20ms;

class RealPorts final : public Ports {
 public:
  explicit RealPorts(io::AsioLoop& loop) : loop_(loop) {}

  Result<Handle> ServeHttp(const HostPort& address, http::Handler& handler) override {
    return io::ServeHttp(loop_, address, handler);
  }

  Result<Handle> ServeGrpc(const HostPort& address, rpc::Handler& handler) override {
    return io::ServeGrpc(loop_, address, handler);
  }

 private:
  io::AsioLoop& loop_;
};

/// Checks the options and the file of local mode. The Api is null in local mode.
Result<std::unique_ptr<io::HttpApi>> CheckOptionsAndMakeApi(const app::SidecarOptions& options,
                                                            io::AsioLoop& loop, Files& files) {
  RETURN_IF_ERROR(options.Check());
  if (options.in_cluster()) {
    const io::ClusterFlags cluster{.kubeconfig = options.kubeconfig, .pod_first = true};
    ASSIGN_OR_RETURN(io::ClusterConfig config, cluster.Load(files));
    return io::HttpApi::Make(loop, files, std::move(config), {.request_timeout = 10s});
  }
  if (options.file.empty()) return nullptr;
  if (options.file == "-") return Fail("--file is read again and again, so it must be a file");
  ASSIGN_OR_RETURN(std::string text, files.Read(options.file));
  RETURN_IF_ERROR(sdk::ReadLocalServer(options.file, std::move(text)));
  return nullptr;
}

int Main(const Strings& arguments) {
  mallopt(M_ARENA_MAX, 1);  // Or each thread gets a heap of its own, up to eight for each core.
  app::SidecarOptions options;
  Flags flags("scrim-sidecar",
              "Serves the Agones SDK to one game, over gRPC and REST.\n"
              "A flag beats its [VARIABLE].");
  options.AddTo(flags);
  if (const auto status = io::ParseFlagsOrExitStatus(flags, arguments)) return *status;
  io::DiskFiles files;
  io::AsioLoop loop;
  const auto api = CheckOptionsAndMakeApi(options, loop, files);
  if (!api) return io::ReportError(api.error(), io::kExitBadUsage);

  io::JsonLog log;
  options.WarnOfUnused(flags, log);
  Metrics metrics;
  io::RealProcess process(loop);
  RealPorts ports(loop);
  const app::Sidecar sidecar({{loop, log, metrics}, process, ports, files, api->get()}, options);
  const Result<void> result = process.Run();
  loop.RunFor(kFlushTime);
  if (!result) log.Write(Severity::kError, result.error().message);
  return result ? 0 : io::kExitJobFailed;
}

}  // namespace
}  // namespace scrim::cmd

int main(int argc, char** argv) { return scrim::cmd::Main({argv + 1, argv + argc}); }
