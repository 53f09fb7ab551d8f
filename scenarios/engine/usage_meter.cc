#include "scenarios/engine/usage_meter.h"

#include "model/game_server.h"

namespace scrim::scenarios {
namespace {

constexpr std::size_t kMaxSeriesIntervals = 400;

}  // namespace

UsageMeter::UsageMeter(World& world, const std::vector<fakes::NodePool>& pools, Duration elapsed)
    : world_(world),
      pools_(pools),
      origin_(world.loop().Now() - elapsed),
      series_{.start = elapsed, .end = elapsed, .intervals = {{}}} {
  fakes::ObjectStore* store = world.store();
  if (store == nullptr) return;
  Recount();
  const auto on_change = std::bind_front(&UsageMeter::OnChange, this);
  server_changes_ = store->OnChangeOf(model::kGameServers, "", on_change);
  node_changes_ = store->OnChangeOf(kube::kNodes, "", on_change);
}

void UsageMeter::Recount() {
  CurrentInterval();
  levels_ = {};
  for (const kube::Resource& resource : {model::kGameServers, kube::kNodes}) {
    for (const Json& object : world_.Read(resource, {}).value_or(std::vector<Json>()))
      Count(resource, object, 1);
  }
  NoteLevels(CurrentInterval());
}

void UsageMeter::OnChange(const fakes::StoreChange& change) {
  TimeSeries::Interval& interval = CurrentInterval();
  Count(change.kind->resource, change.before, -1);
  Count(change.kind->resource, change.after, 1);
  NoteLevels(interval);
}

void UsageMeter::Count(const kube::Resource& resource, const Json& object, int sign) {
  if (object == nullptr) return;
  if (resource.Is(kube::kNodes)) {
    levels_.nodes += sign;
    const auto pool = std::ranges::find(
        pools_, object["metadata"]["labels"][fakes::kNodePoolLabel].text(), &fakes::NodePool::name);
    if (pool != pools_.end()) levels_.price_per_hour += sign * pool->price_per_hour;
    return;
  }
  const Json& state = object["status"]["state"];
  levels_.servers += sign;
  levels_.ready += state == "Ready" ? sign : 0;
  levels_.allocated += state == "Allocated" ? sign : 0;
}

void UsageMeter::NoteLevels(TimeSeries::Interval& interval) const {
  interval.least_ready = std::min(interval.least_ready, levels_.ready);
  interval.most_allocated = std::max(interval.most_allocated, levels_.allocated);
  interval.most_nodes = std::max(interval.most_nodes, levels_.nodes);
}

TimeSeries::Interval& UsageMeter::CurrentInterval() {
  const Duration now = world_.loop().Now() - origin_;
  while (true) {
    const Duration boundary = series_.start + series_.interval * std::ssize(series_.intervals);
    AdvanceTo(std::min(now, boundary));
    if (now <= boundary) return series_.intervals.back();
    if (series_.intervals.size() == kMaxSeriesIntervals) HalveIntervals();
    series_.intervals.push_back({.least_ready = levels_.ready});
    NoteLevels(series_.intervals.back());
  }
}

void UsageMeter::AdvanceTo(Duration end) {
  const double hours = InSeconds(end - series_.end) / 3600;
  usage_.server_hours += hours * levels_.servers;
  usage_.idle_server_hours += hours * levels_.ready;
  usage_.node_hours += hours * levels_.nodes;
  usage_.cost += hours * std::max(levels_.price_per_hour, 0.0);
  series_.intervals.back().cost_so_far = usage_.cost;
  series_.end = end;
}

void UsageMeter::HalveIntervals() {
  std::vector<TimeSeries::Interval>& intervals = series_.intervals;
  for (std::size_t i = 0; 2 * i < intervals.size(); ++i) {
    const TimeSeries::Interval first = intervals[2 * i];
    const TimeSeries::Interval second = intervals[2 * i + 1];
    intervals[i] = {first.requested + second.requested,
                    first.refused + second.refused,
                    first.interrupted + second.interrupted,
                    std::max(first.longest_wait, second.longest_wait),
                    std::min(first.least_ready, second.least_ready),
                    std::max(first.most_allocated, second.most_allocated),
                    std::max(first.most_nodes, second.most_nodes),
                    second.cost_so_far};
  }
  intervals.resize(intervals.size() / 2);
  series_.interval *= 2;
}

}  // namespace scrim::scenarios
