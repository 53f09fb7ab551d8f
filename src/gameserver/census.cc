#include "gameserver/census.h"

namespace scrim::gameserver {
namespace {

constexpr Gauge kServerCount{"agones_gameservers_count", "GameServers in each state."};
constexpr Counter kServerTotal{"agones_gameservers_total",
                               "Times that a GameServer has entered each state."};
constexpr Histogram kStateDuration{"agones_gameserver_state_duration",
                                   "Seconds that GameServers spent in each state.", 1, 15};

Metrics::Labels SeriesOf(const model::GameServer& server) {
  const std::string fleet = ValueOf(server.labels, model::kFleetLabel);
  return {{"type", NameOf(server.status.state)},
          {"fleet_name", fleet.empty() ? "none" : fleet},
          {"namespace", server.meta.key.ns}};
}

}  // namespace

void Census::Note(const model::GameServer* before, const model::GameServer* after) {
  const bool same = before != nullptr && after != nullptr && before->meta.uid == after->meta.uid;
  const Metrics::Labels was = before != nullptr ? SeriesOf(*before) : Metrics::Labels();
  const Metrics::Labels is = after != nullptr ? SeriesOf(*after) : Metrics::Labels();
  if (same && was == is) return;
  if (before != nullptr) Count(was, -1);
  if (after != nullptr) Count(is, 1);
  if (same && before->status.state == after->status.state) return;

  const Time now = env_.runtime.Now();
  if (const auto entered = entered_.extract(before != nullptr ? before->meta.uid : "");
      entered && reporting_) {
    env_.metrics.Observe(kStateDuration,
                         std::chrono::duration<double>(now - entered.mapped()).count(), was);
  }
  if (after == nullptr || !reporting_) return;
  entered_[after->meta.uid] = now;
  env_.metrics.Add(kServerTotal, is);
}

void Census::SetReporting(bool reporting) {
  reporting_ = reporting;
  for (const auto& [labels, count] : counts_)
    env_.metrics.Set(kServerCount, reporting ? count : 0, labels);
}

void Census::Count(const Metrics::Labels& labels, int change) {
  const int count = counts_[labels] += change;
  if (reporting_) env_.metrics.Set(kServerCount, count, labels);
  if (count == 0) counts_.erase(labels);
}

}  // namespace scrim::gameserver
