#pragma once

#include <optional>

#include "kube/selector.h"
#include "model/agones_keys.h"
#include "model/fleet.h"
#include "model/pod.h"

namespace scrim::fakes {

/// A number, or a percentage such as `25%`. What is neither counts as 0.
inline model::IntOrPercent ReadCountOrPercent(const Field& field,
                                              model::IntOrPercent fallback = {}) {
  if (!field.present()) return fallback;
  if (!field.json().is_string()) return {field.Int()};
  return {std::clamp<std::int64_t>(ParseInt(Split(field.String(), '%')[0]).value_or(0), 0, 1 << 30),
          true};
}

/// A PodDisruptionBudget.
struct DisruptionBudget {
  kube::Meta meta;
  std::optional<kube::Selector> selector;
  model::IntOrPercent min_available;
  std::optional<model::IntOrPercent> max_unavailable;

  bool Covers(const model::Pod& pod) const {
    return pod.meta.key.ns == meta.key.ns && selector && selector->Matches(pod.labels);
  }

  /// How many more ready Pods may be evicted. `pods` is a range of pointers to Pods.
  template <typename Pods>
  std::int64_t AllowedDisruptions(const Pods& pods) const {
    std::int64_t total = 0;
    std::int64_t ready = 0;
    for (const model::Pod* pod : pods) {
      if (pod->meta.deleting || !Covers(*pod)) continue;
      ++total;
      ready += pod->ready ? 1 : 0;
    }
    return ready - (max_unavailable ? total - max_unavailable->RoundedUp(total)
                                    : min_available.RoundedUp(total));
  }
};

inline DisruptionBudget ReadDisruptionBudget(const Field& object) {
  const Field spec = object["spec"];
  DisruptionBudget budget{.meta = kube::ReadMeta(object),
                          .min_available = ReadCountOrPercent(spec["minAvailable"])};
  if (spec["selector"].present()) budget.selector = kube::ReadSelector(spec["selector"]);
  if (spec["maxUnavailable"].present())
    budget.max_unavailable = ReadCountOrPercent(spec["maxUnavailable"]);
  return budget;
}

/// Whether the budget that is installed with the controller forbids its eviction.
inline bool IsUnderGameBudget(const model::Pod& pod) {
  return ValueOf(pod.labels, model::kSafeToEvictLabel) == "false" &&
         pod.phase == model::PodPhase::kRunning;
}

}  // namespace scrim::fakes
