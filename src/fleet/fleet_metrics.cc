#include "fleet/fleet_metrics.h"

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

void ClearFleetGauges(Metrics& metrics) {
  for (const Gauge& gauge : {kReplicas, kRollout, kCounters, kLists, kCurrent, kDesired, kAble,
                             kLimited, kLimits, kBuffer})
    metrics.Clear(gauge);
}

void SetFleetGauges(const model::Fleet& fleet, int updated_replicas, Metrics& metrics) {
  const kube::Key& key = fleet.meta.key;
  const auto add = [&](const Gauge& gauge, const char* type, std::int64_t value,
                       Metrics::Labels labels) {
    labels.insert({{"name", key.name}, {"namespace", key.ns}, {"type", type}});
    metrics.Set(gauge, static_cast<double>(value), labels);
  };
  const auto add_sums = [&](const Gauge& gauge, const char* label, const auto& sums) {
    for (const auto& [name, sum] : sums) {
      add(gauge, "allocated_count", sum.allocated_count, {{label, name}});
      add(gauge, "allocated_capacity", sum.allocated_capacity, {{label, name}});
      add(gauge, "total_count", sum.count, {{label, name}});
      add(gauge, "total_capacity", sum.capacity, {{label, name}});
    }
  };
  const model::ReplicaStatus status = fleet.status.value_or(model::ReplicaStatus());
  add(kReplicas, "total", status.replicas, {});
  add(kReplicas, "allocated", status.allocated, {});
  add(kReplicas, "ready", status.ready, {});
  add(kReplicas, "reserved", status.reserved, {});
  add(kReplicas, "desired", fleet.replicas, {});
  add(kRollout, "current_replicas", updated_replicas, {});
  add(kRollout, "desired_replicas", fleet.replicas, {});
  add_sums(kCounters, "counter", status.counters);
  add_sums(kLists, "list", status.lists);
}

void SetAutoscalerGauges(const model::Autoscaler& autoscaler, Metrics& metrics) {
  const kube::Key& key = autoscaler.meta.key;
  const auto add = [&](const Gauge& gauge, std::int64_t value, Metrics::Labels labels) {
    labels.insert({{"name", key.name}, {"namespace", key.ns}, {"fleet_name", autoscaler.fleet}});
    metrics.Set(gauge, static_cast<double>(value), labels);
  };
  const model::AutoscalerStatus status = autoscaler.status.value_or(model::AutoscalerStatus());
  add(kCurrent, status.current, {});
  add(kDesired, status.desired, {});
  add(kAble, status.able_to_scale ? 1 : 0, {});
  add(kLimited, status.scaling_limited ? 1 : 0, {});
  const model::PolicyEntry* entry = autoscaler.EntryInForce();
  const model::ScalingPolicy* policy = entry != nullptr ? entry->scaling() : nullptr;
  if (policy != nullptr && policy->type == model::ScalingPolicy::Type::kBuffer) {
    add(kLimits, policy->min, {{"type", "min"}});
    add(kLimits, policy->max, {{"type", "max"}});
    add(kBuffer, policy->buffer.value, {{"type", policy->buffer.percent ? "percentage" : "count"}});
  }
}

}  // namespace scrim::fleet
