#pragma once

#include <map>
#include <vector>

#include "fakes/cluster/workloads/deployment_rollout.h"
#include "fakes/cluster/workloads/workload_controller.h"

namespace scrim::fakes {

/// Gives each Deployment its Pods. It keeps the sets to itself, and writes no ReplicaSets.
class DeploymentController final : public WorkloadController {
 public:
  DeploymentController(Env env, ApiServer& server)
      : WorkloadController(env, server, kube::kDeployments, "pod-template-hash") {}

 private:
  struct PodCounts {
    int total = 0;
    int updated = 0;
    int ready = 0;
    int available = 0;
  };

  struct Rollout {
    std::vector<TemplateSet> sets;  // The oldest first.
    int replicas = 0;
    PodCounts counts;
    Time last_progress;
    bool completed = false;  // With this template, at some time.
  };

  void Sync(const Field& object, const Workload& workload, std::vector<OwnedPod> pods) override;
  void Forget(const kube::Key& key) override { rollouts_.erase(key); }
  void SelectTemplate(const Workload& workload, Rollout& rollout) const;
  Result<void> ResizeSets(const Workload& workload, const Rollout& rollout,
                          std::vector<OwnedPod> active);
  Json ProgressCondition(const Workload& workload, const RolloutStrategy& strategy,
                         const PodCounts& counts, Rollout& rollout);

  std::map<kube::Key, Rollout> rollouts_;
};

}  // namespace scrim::fakes
