#include "app/sidecar/mode.h"
#include "sdk/cluster_record.h"

namespace scrim::app {
namespace {

using Presence = sdk::ClusterRecord::Presence;

/// How long pending writes may hold up the exit. The kubelet's own limit is usually shorter.
constexpr Duration kFlushTimeout = 60s;

class ClusterMode final : public Mode {
 public:
  ClusterMode(const Sidecar::Parts& parts, const SidecarOptions& options, Open open)
      : parts_(parts),
        options_(options),
        open_(std::move(open)),
        record_(parts.env, *parts.api, options.server, options.batch_period, parts.files,
                options.journal_folder),
        progress_(record_.OnProgress([this] { Advance(); })) {}

  void Terminate() override {
    terminating_ = true;
    if (GameStillNeedsUs()) parts_.env.log.Info("serving on until the game calls Shutdown");
    Advance();
  }

 private:
  void Advance() {
    if (!service_ && record_.presence() == Presence::kAbsent) {
      return parts_.process.Exit(
          Fail("there is no GameServer {}; check GAMESERVER_NAME and POD_NAMESPACE",
               options_.server.ToString()));
    }
    if (!service_ && record_.presence() == Presence::kPresent)
      open_(service_.emplace(parts_.env, record_, options_.gates, Severity::kDebug));
    if (terminating_ && !GameStillNeedsUs()) Flush();
  }

  // A native sidecar gets SIGTERM after the game has ended, a plain container together with it.
  bool GameStillNeedsUs() const {
    using model::State;
    if (options_.gates.sidecar_containers || !options_.graceful_termination) return false;
    const State state = record_.stored().status.state;
    const bool begun =
        record_.state_requested() || (state >= State::kRequestReady && !IsFinal(state));
    return begun && record_.presence() == Presence::kPresent && state != State::kShutdown &&
           !record_.shutdown_requested();
  }

  void Flush() {
    if (record_.DescribePending().empty()) return Exit({});
    if (deadline_) return;
    record_.Hurry();
    deadline_ = parts_.env.runtime.After(kFlushTimeout, [this] {
      Exit(Fail("after {}, this is still not written: {}", FormatDuration(kFlushTimeout),
                record_.DescribePending()));
    });
  }

  void Exit(Result<void> outcome) {
    record_.Close();
    parts_.process.Exit(std::move(outcome));
  }

  const Sidecar::Parts& parts_;
  const SidecarOptions& options_;
  Open open_;
  sdk::ClusterRecord record_;
  std::optional<sdk::Service> service_;
  bool terminating_ = false;
  Timer deadline_;
  Handle progress_;
};

}  // namespace

std::unique_ptr<Mode> RunInCluster(const Sidecar::Parts& parts, const SidecarOptions& options,
                                   Mode::Open open) {
  return std::make_unique<ClusterMode>(parts, options, std::move(open));
}

}  // namespace scrim::app
