#include "app/sidecar/sidecar_mode.h"
#include "sdk/cluster_game_server_store.h"

namespace scrim::app {
namespace {

using Presence = sdk::ClusterGameServerStore::Presence;

/// How long pending writes may delay the exit. The kubelet's grace period is usually shorter.
constexpr Duration kFlushTimeout = 60s;

class ClusterMode final : public SidecarMode {
 public:
  ClusterMode(const Sidecar::Dependencies& dependencies, const SidecarOptions& options,
              OpenPorts open_ports)
      : dependencies_(dependencies),
        options_(options),
        open_ports_(std::move(open_ports)),
        store_(dependencies.env, *dependencies.api, options.server, options.batch_period,
               dependencies.files, options.journal_folder),
        progress_(store_.OnProgress([this] { StartOrExitIfDue(); })) {}

  void Terminate() override {
    terminating_ = true;
    if (MustServeUntilShutdown())
      dependencies_.env.log.Info("serving on until the game calls Shutdown");
    StartOrExitIfDue();
  }

 private:
  void StartOrExitIfDue() {
    if (!service_ && store_.presence() == Presence::kAbsent) {
      return dependencies_.process.Exit(
          Fail("there is no GameServer {}; check GAMESERVER_NAME and POD_NAMESPACE",
               options_.server.ToString()));
    }
    if (!service_ && store_.presence() == Presence::kPresent)
      open_ports_(service_.emplace(dependencies_.env, store_, options_.gates, Severity::kDebug));
    if (terminating_ && !MustServeUntilShutdown()) FlushAndExit();
  }

  // A native sidecar gets SIGTERM after the game has ended, but a plain container at the same time.
  bool MustServeUntilShutdown() const {
    using model::GameServerState;
    if (options_.gates.sidecar_containers || !options_.graceful_termination) return false;
    const GameServerState state = store_.stored().status.state;
    const bool game_started =
        store_.state_requested() || (state >= GameServerState::kRequestReady && !IsFinal(state));
    return game_started && store_.presence() == Presence::kPresent &&
           state != GameServerState::kShutdown && !store_.shutdown_requested();
  }

  void FlushAndExit() {
    if (store_.DescribePending().empty()) return Exit({});
    if (deadline_) return;
    store_.WriteWithoutDelay();
    deadline_ = dependencies_.env.runtime.After(kFlushTimeout, [this] {
      Exit(Fail("after {}, this is still not written: {}", FormatDuration(kFlushTimeout),
                store_.DescribePending()));
    });
  }

  void Exit(Result<void> result) {
    store_.Close();
    dependencies_.process.Exit(std::move(result));
  }

  const Sidecar::Dependencies& dependencies_;
  const SidecarOptions& options_;
  OpenPorts open_ports_;
  sdk::ClusterGameServerStore store_;
  std::optional<sdk::SdkService> service_;
  bool terminating_ = false;
  Timer deadline_;
  Handle progress_;
};

}  // namespace

std::unique_ptr<SidecarMode> RunInCluster(const Sidecar::Dependencies& dependencies,
                                          const SidecarOptions& options,
                                          SidecarMode::OpenPorts open_ports) {
  return std::make_unique<ClusterMode>(dependencies, options, std::move(open_ports));
}

}  // namespace scrim::app
