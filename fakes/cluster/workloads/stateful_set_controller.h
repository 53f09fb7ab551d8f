#pragma once

#include <map>

#include "fakes/cluster/workloads/workload_controller.h"

namespace scrim::fakes {

/// Gives each StatefulSet its numbered Pods, and updates them singly from the highest down.
class StatefulSetController final : public WorkloadController {
 public:
  StatefulSetController(Env env, ApiServer& server)
      : WorkloadController(env, server, kube::kStatefulSets, "controller-revision-hash") {}

 private:
  struct StatefulSet;
  using PodsByOrdinal = std::map<std::int64_t, const OwnedPod*>;

  void Sync(const Field& object, const Workload& workload, std::vector<OwnedPod> pods) override;
  void Forget(const kube::Key& key) override { current_revisions_.erase(key); }

  // Each returns whether the next step may follow in this sync.
  bool FillOrdinals(const StatefulSet& set, const PodsByOrdinal& pods);
  bool DeleteSurplus(const StatefulSet& set, const PodsByOrdinal& pods) const;
  void UpdateNextPod(const StatefulSet& set, const PodsByOrdinal& pods) const;
  Result<void> CreateOrdinal(const StatefulSet& set, std::int64_t ordinal);

  /// Each set as of its last complete rollout. Pods below the partition are made from that.
  std::map<kube::Key, Workload> current_revisions_;
};

}  // namespace scrim::fakes
