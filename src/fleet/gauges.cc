#include "fleet/gauges.h"

namespace scrim::fleet {
namespace {

constexpr Gauge kReplicas{"agones_fleets_replicas_count", "The replicas of each Fleet."};
constexpr Gauge kRollout{"agones_fleet_rollout_percent",
                         "Servers on the newest template, and replicas."};
constexpr Gauge kCounters{"agones_fleet_counters", "Each Fleet's counters, summed."};
constexpr Gauge kLists{"agones_fleet_lists", "Each Fleet's lists, summed."};
constexpr Gauge kCurrent{"agones_fleet_autoscalers_current_replicas_count",
                         "The replicas that an autoscaler last saw."};
constexpr Gauge kDesired{"agones_fleet_autoscalers_desired_replicas_count",
                         "The replicas that it wanted."};
constexpr Gauge kAble{"agones_fleet_autoscalers_able_to_scale", "Whether it can scale its Fleet."};
constexpr Gauge kLimited{"agones_fleet_autoscalers_limited", "Whether a bound holds it back."};
constexpr Gauge kLimits{"agones_fleet_autoscalers_buffer_limits", "The bounds of a Buffer policy."};
constexpr Gauge kBuffer{"agones_fleet_autoscalers_buffer_size", "Its buffer."};

}  // namespace

void Gauges::Show(const kube::Key& key, const model::Fleet* fleet, int up_to_date) {
  if (fleet == nullptr) return Replace(fleets_, key, {});
  Readings readings;
  const auto add = [&](const Gauge& gauge, const char* type, std::int64_t value,
                       Metrics::Labels labels) {
    labels.insert({{"name", key.name}, {"namespace", key.ns}, {"type", type}});
    readings.push_back({&gauge, std::move(labels), value});
  };
  const auto add_sums = [&](const Gauge& gauge, const char* label, const auto& sums) {
    for (const auto& [name, sum] : sums) {
      add(gauge, "allocated_count", sum.allocated_count, {{label, name}});
      add(gauge, "allocated_capacity", sum.allocated_capacity, {{label, name}});
      add(gauge, "total_count", sum.count, {{label, name}});
      add(gauge, "total_capacity", sum.capacity, {{label, name}});
    }
  };
  const model::Headcount status = fleet->status.value_or(model::Headcount());
  add(kReplicas, "total", status.replicas, {});
  add(kReplicas, "allocated", status.allocated, {});
  add(kReplicas, "ready", status.ready, {});
  add(kReplicas, "reserved", status.reserved, {});
  add(kReplicas, "desired", fleet->replicas, {});
  add(kRollout, "current_replicas", up_to_date, {});
  add(kRollout, "desired_replicas", fleet->replicas, {});
  add_sums(kCounters, "counter", status.counters);
  add_sums(kLists, "list", status.lists);
  Replace(fleets_, key, std::move(readings));
}

void Gauges::Show(const kube::Key& key, const model::Autoscaler* scaler) {
  if (scaler == nullptr) return Replace(scalers_, key, {});
  Readings readings;
  const auto add = [&](const Gauge& gauge, std::int64_t value, Metrics::Labels labels) {
    labels.insert({{"name", key.name}, {"namespace", key.ns}, {"fleet_name", scaler->fleet}});
    readings.push_back({&gauge, std::move(labels), value});
  };
  const model::AutoscalerStatus status = scaler->status.value_or(model::AutoscalerStatus());
  add(kCurrent, status.current, {});
  add(kDesired, status.desired, {});
  add(kAble, status.able ? 1 : 0, {});
  add(kLimited, status.limited ? 1 : 0, {});
  if (const auto& policy = scaler->policy;
      policy && policy->type == model::ScalingPolicy::Type::kBuffer) {
    add(kLimits, policy->least, {{"type", "min"}});
    add(kLimits, policy->most, {{"type", "max"}});
    add(kBuffer, policy->buffer.value, {{"type", policy->buffer.percent ? "percentage" : "count"}});
  }
  Replace(scalers_, key, std::move(readings));
}

void Gauges::Replace(std::map<kube::Key, Readings>& shown, const kube::Key& key,
                     Readings readings) {
  const Readings old = std::move(shown[key]);
  shown.erase(key);
  const auto find = [](const Readings& among, const Reading& series) {
    return std::ranges::find_if(among, [&series](const Reading& reading) {
      return reading.gauge == series.gauge && reading.labels == series.labels;
    });
  };
  for (const Reading& reading : old) {
    if (find(readings, reading) == readings.end()) metrics_.Remove(*reading.gauge, reading.labels);
  }
  for (const Reading& reading : readings) {
    if (const auto was = find(old, reading); was == old.end() || was->value != reading.value)
      metrics_.Set(*reading.gauge, static_cast<double>(reading.value), reading.labels);
  }
  if (!readings.empty()) shown[key] = std::move(readings);
}

}  // namespace scrim::fleet
