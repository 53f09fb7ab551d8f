#include "fleet/build_failures.h"

#include "fleet/servers_by_state.h"
#include "model/end_reasons.h"

namespace scrim::fleet {
namespace {

using model::GameServerState;

constexpr Duration kMinTrialPeriod = 1min;
constexpr Duration kMaxTrialPeriod = BuildFailures::kMaxLife + kMinTrialPeriod;

int CountHealthy(const SetServers& servers) {
  return servers.ready() + static_cast<int>(servers.busy().size());
}

/// Why a server that had become Ready has ended, if its game is to blame.
std::optional<std::string> FaultOfGame(const model::GameServer& before,
                                       const model::GameServer& after, Duration life) {
  const std::string why = ValueOf(after.annotations, model::kEndReasonAnnotation);
  const bool exited = why.starts_with(model::kGameExitedReason);
  const bool was_unused = !IsBusy(before) && !WasAllocated(after);
  if (after.status.state == GameServerState::kShutdown && was_unused) {
    // Many games end by themselves when they have been idle for some minutes.
    if (life >= kMinStableAge) return std::nullopt;
    if (exited) return why;
    if (why.empty()) return "The game has shut down without a match";
  }
  if (after.status.state != GameServerState::kUnhealthy) return std::nullopt;
  if (why.empty()) return "The game has stopped its health pings";
  if (exited || why == model::kPodFailedReason ||
      (was_unused && why == model::kGameRestartedReason))
    return why;
  return std::nullopt;
}

}  // namespace

void BuildFailures::OnServerChange(const model::GameServer& before, const model::GameServer& after,
                                   const SetServers& servers, bool node_is_down, Time now) {
  const int healthy = CountHealthy(servers);
  if (before.status.state >= GameServerState::kReady && !before.Ended() && after.Ended()) {
    const Duration life = now - before.created.value_or(now);
    std::optional<std::string> why = FaultOfGame(before, after, life);
    // A trial needs a server, but goes on from one match to the next.
    if (healthy == 0 && (why || !IsBusy(before))) trial_start_.reset();
    if (why && !node_is_down && life <= kMaxLife) {
      CountFailure(after, std::move(*why), healthy, now);
    } else if (counts_ && IsBusy(before)) {
      ++counts_->finished_matches;
    }
  }
  AdvanceTrial(healthy, now);
}

void BuildFailures::CountFailure(const model::GameServer& server, std::string why, int healthy,
                                 Time now) {
  const Time created = server.created.value_or(now);
  if (!counts_ || now > counts_->last_failure + kMaxTrialPeriod) {
    counts_ = Counts{.first_failure = now};
  } else if (created >= std::chrono::floor<std::chrono::seconds>(counts_->first_failure)) {
    ++counts_->failed_replacements;
  }
  counts_->last_failure = now;
  counts_->longest_life = std::max(counts_->longest_life, now - created);
  ++counts_->failed;
  const int all = counts_->failed + counts_->finished_matches + healthy;
  if (4 * counts_->failed < all || (!failure_ && counts_->failed_replacements < 2)) return;

  // In whole minutes, so that the stored verdict seldom changes.
  const Duration period = std::chrono::ceil<std::chrono::minutes>(counts_->longest_life + 30s);
  if (!failure_) failure_ = {std::move(why)};
  failure_->trial_period = std::max(failure_->trial_period, period);
  counts_.reset();
  trial_start_.reset();
}

void BuildFailures::AdvanceTrial(int healthy, Time now) {
  if (!failure_) return;
  if (!trial_start_ && healthy > 0) trial_start_ = now;
  if (!trial_start_ || now < *trial_start_ + failure_->trial_period) return;
  *this = {};
}

void BuildFailures::OnRecordChange(const std::optional<model::BuildFailure>& stored) {
  if (stored == failure_) return;
  *this = {};
  if (stored)
    failure_ = {stored->why, std::clamp(stored->trial_period, kMinTrialPeriod, kMaxTrialPeriod)};
}

void BuildFailures::FillSnapshot(Time now, SetSnapshot& set_snapshot) {
  AdvanceTrial(CountHealthy(*set_snapshot.servers), now);
  set_snapshot.build_failure = failure_;
  if (failure_ && trial_start_) set_snapshot.trial_end = *trial_start_ + failure_->trial_period;
}

}  // namespace scrim::fleet
