#pragma once

#include "fakes/cluster/disruption_budget.h"
#include "fakes/kube/object_store.h"

// What a drain and Cluster Autoscaler both ask before they evict a Pod.
namespace scrim::fakes {

inline bool BelongsToDaemonSet(const ObjectStore& store, const model::Pod& pod) {
  return kube::ControllerOf(store.Find(kube::kPods, pod.meta.key), kube::kDaemonSets).has_value();
}

/// Whether a disruption budget refuses its eviction now.
inline bool IsProtectedByBudget(const ObjectStore& store, const model::Pod& pod) {
  if (IsUnderGameBudget(pod)) return true;
  const auto all_pods = std::views::transform(store.All(kube::kPods), [](const auto& entry) {
    return &DecodeOrDefault(entry.second, model::ReadPod);
  });
  return pod.ready &&
         std::ranges::any_of(
             store.In(kube::kDisruptionBudgets, pod.meta.key.ns), [&](const Json& object) {
               const DisruptionBudget& budget = DecodeOrDefault(object, ReadDisruptionBudget);
               return budget.Covers(pod) && budget.AllowedDisruptions(all_pods) <= 0;
             });
}

}  // namespace scrim::fakes
