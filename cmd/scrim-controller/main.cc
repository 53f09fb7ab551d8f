#include <iostream>

#include "app/controller/controller.h"
#include "app/controller/operations.h"
#include "app/controller/reloader.h"
#include "base/hash.h"
#include "base/problems.h"
#include "io/grpc/ads_server.h"
#include "io/http/beast_server.h"
#include "io/os/disk_files.h"
#include "io/os/json_log.h"
#include "io/os/program.h"
#include "locality/watched_node_labels.h"
#include "options.h"

namespace scrim::cmd {
namespace {

/// How long the handover of the Lease may delay the exit.
constexpr Duration kStopTimeout = 2s;

// A restarted container keeps its Pod's name, and so takes its Lease back at once.
std::string ReplicaIdentity(Runtime& runtime) {
  const std::string pod = io::EnvironmentVariable("POD_NAME");
  return pod.empty() ? "scrim-" + Hex(runtime.Random()) : pod;
}

Result<void> Serve(const ProcessOptions& options, const ProcessConfig& config, io::AsioLoop& loop,
                   Files& files, Log& log) {
  Metrics metrics;
  const Env env{loop, log, metrics};
  // Declared before the servers that call it, and made after them, so that a taken port ends the
  // process before it touches the cluster.
  std::optional<locality::WatchedNodeLabels> nodes;
  std::unique_ptr<app::Controller> controller;
  bool done = false;
  Timer stop_timeout;
  const Handle signals = loop.OnTermination([&] {
    log.Info("stopping");
    controller->Stop([&done] { done = true; });
    stop_timeout = loop.After(kStopTimeout, [&done] { done = true; });
  });
  app::Operations operations(metrics, [&controller] { return controller->ready(); });
  ASSIGN_OR_RETURN(const Handle http, io::ServeHttp(loop, options.http_address, operations));
  std::unique_ptr<io::AdsServer> ads;
  Tls ads_tls;
  // New certificates get a new server. Clients must then shake hands again, so that one whose CA
  // was withdrawn gets nothing more, least of all new keys.
  const auto serve_ads = [&](const Tls& tls) -> Result<void> {
    if (ads != nullptr && tls == ads_tls) return {};
    if (ads != nullptr) log.Info("the certificates of xDS have changed; clients will reconnect");
    ads.reset();
    ads_tls = tls;
    ASSIGN_OR_RETURN(
        ads, io::AdsServer::Listen(loop, options.xds_address, tls, [&controller](auto sink) {
          controller->ServeXds(std::move(sink));
        }));
    return {};
  };
  RETURN_IF_ERROR(serve_ads(config.xds_tls));
  const app::Reloader reloader(env,
                               [&] { return options.xds_tls.Load(files, "").and_then(serve_ads); });
  controller = std::make_unique<app::Controller>(
      app::Controller::Parts{env, *config.api, nodes.emplace(env, *config.api), files},
      config.controller, ReplicaIdentity(loop));
  log.Info("scrim-controller {} serves xDS on {} and HTTP on {}", Version(),
           options.xds_address.ToString(), options.http_address.ToString());
  while (!done) loop.RunOnce(Time::max());
  controller.reset();  // Closes its streams while their server is there.
  return {};
}

int Main(const Strings& arguments) {
  ProcessOptions options;
  Flags flags("scrim-controller",
              "Serves a cluster's Services to Envoy and gRPC clients over xDS.");
  options.AddTo(flags);
  Problems problems;
  if (const auto text = problems.Take(flags.Parse(arguments)))
    return std::cout << *text ? 0 : io::kJobFailed;
  io::DiskFiles files;
  io::AsioLoop loop;
  const ProcessConfig config = problems.Take(ProcessConfig::Load(options, flags, loop, files));
  if (const Result<void> valid = problems.Check(); !valid)
    return io::Report(valid.error(), io::kBadUsage);

  static io::JsonLog log;
  io::SendGrpcLogsTo(log);
  const Result<void> served = Serve(options, config, loop, files, log);
  if (!served) log.Write(Severity::kError, served.error().message);
  return served ? 0 : io::kJobFailed;
}

}  // namespace
}  // namespace scrim::cmd

int main(int argc, char** argv) { return scrim::cmd::Main({argv + 1, argv + argc}); }
