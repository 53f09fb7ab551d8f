#include "gameserver/game_server_metrics.h"

namespace scrim::gameserver {
namespace {

constexpr Gauge kServerCount{"agones_gameservers_count", "GameServers in each state."};
constexpr Counter kServerTotal{"agones_gameservers_total",
                               "Times that a GameServer has entered each state."};
constexpr Counter kAllocationTotal{"agones_gameservers_allocations_total",
                                   "Times that a GameServer has become Allocated."};
constexpr Histogram kStateDuration{"agones_gameserver_state_duration",
                                   "Seconds that GameServers spent in each state.", 1, 15};

}  // namespace

Metrics::Labels GameServerMetrics::Series::ToLabels() const {
  return {
      {"type", NameOf(state)}, {"fleet_name", fleet.empty() ? "none" : fleet}, {"namespace", ns}};
}

GameServerMetrics::GameServerMetrics(Env env)
    : env_(env), export_(env.metrics.BeforeExport([this] {
        for (const auto& [series, count] : counts_)
          env_.metrics.Set(kServerCount, reporting_ ? count : 0, series.ToLabels());
      })) {}

void GameServerMetrics::OnServerChange(const model::GameServer* before,
                                       const model::GameServer* after) {
  const auto series_of = [](const model::GameServer& server) {
    return Series{server.status.state, ValueOf(server.labels, model::kFleetLabel),
                  server.meta.key.ns};
  };
  if (before != nullptr) --counts_[series_of(*before)];
  if (after != nullptr) ++counts_[series_of(*after)];
  const bool same = before != nullptr && after != nullptr && before->meta.uid == after->meta.uid;
  if (same && before->status.state == after->status.state) return;

  const Time now = env_.runtime.Now();
  const auto entered = state_entered_at_.extract(before != nullptr ? before->meta.uid : "");
  if (!reporting_) return;
  if (entered) {
    env_.metrics.Observe(kStateDuration,
                         std::chrono::duration<double>(now - entered.mapped()).count(),
                         series_of(*before).ToLabels());
  }
  if (after == nullptr) return;
  state_entered_at_[after->meta.uid] = now;
  Metrics::Labels labels = series_of(*after).ToLabels();
  env_.metrics.Add(kServerTotal, labels);
  labels.erase("type");
  if (same && after->status.state == model::GameServerState::kAllocated)
    env_.metrics.Add(kAllocationTotal, labels);
}

}  // namespace scrim::gameserver
