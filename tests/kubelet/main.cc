// The kubelet of every node of a real API server, for the end-to-end tests.

#include "fakes/cluster/kubelet/kubelet.h"
#include "io/kube/http_api.h"
#include "io/loop/real_process.h"
#include "io/os/disk_files.h"
#include "io/os/json_log.h"
#include "io/os/program.h"
#include "scenarios/local/process_container_runtime.h"

namespace scrim::tests {
namespace {

int Main(const Strings& arguments) {
  scenarios::ProcessContainerRuntime::Options options;
  std::string prefix;
  options.kubeconfig = [&prefix](const std::string& ns) { return prefix + ns; };
  kube::Selectors selectors;
  io::ClusterFlags cluster;
  Flags flags("stand-in-kubelet", "Runs the Pods of GameServers as processes.");
  flags.Add("--sidecar PROGRAM", "scrim-sidecar", options.sidecar);
  flags.Add("--sidecar-kubeconfigs PREFIX", "Its credentials are in this and a namespace's name",
            prefix);
  flags.Add("--pods SELECTOR", "Only the Pods with these fields", selectors.fields);
  flags.Add("--game COMMAND", "What runs in place of each game's image", options.game);
  flags.Add("--game-image IMAGE", "Containers beside the game that have it run that too",
            options.game_image);
  flags.Add("--first-port PORT", "Where the sidecars' ports start", options.first_port, 1, 65535);
  cluster.AddTo(flags);
  if (const auto status = io::ParseFlagsOrExitStatus(flags, arguments)) return *status;
  io::DiskFiles files;
  io::AsioLoop loop;
  const auto api = cluster.Load(files).and_then(
      [&](const io::ClusterConfig& config) { return io::HttpApi::Make(loop, files, config); });
  if (!api) return io::ReportError(api.error(), io::kExitBadUsage);

  io::JsonLog log;
  Metrics metrics;
  const Env env{loop, log, metrics};
  scenarios::ProcessContainerRuntime containers(env, options);
  kube::Informer<fakes::RunnablePod> pods(env, **api, {{kube::kPods, "", selectors}},
                                          fakes::ReadRunnablePod);
  const fakes::Kubelet kubelet(env, **api, pods, containers);
  io::RealProcess process(loop);
  const Handle signals = process.OnTermination([&process] { process.Exit({}); });
  return process.Run() ? 0 : io::kExitJobFailed;
}

}  // namespace
}  // namespace scrim::tests

int main(int argc, char** argv) { return scrim::tests::Main({argv + 1, argv + argc}); }
