#pragma once

#include "fakes/cluster/workloads/workload_controller.h"

namespace scrim::fakes {

/// Gives each DaemonSet a Pod on every node that its selectors and tolerations allow. The scheduler
/// places them.
class DaemonSetController final : public WorkloadController {
 public:
  DaemonSetController(Env env, ApiServer& server);

 private:
  /// A node that is to run the daemon, and its active Pods.
  struct DaemonNode {
    std::string name;
    bool takes_new_pods = true;
    const OwnedPod* updated = nullptr;
    const OwnedPod* outdated = nullptr;
    bool has_terminating = false;

    bool IsAvailable() const {
      return (updated != nullptr && updated->available) ||
             (outdated != nullptr && outdated->available);
    }
  };

  void Sync(const Field& object, const Workload& workload, std::vector<OwnedPod> pods) override;
  std::vector<DaemonNode> AssignPods(const Workload& workload, const PodConstraints& constraints,
                                     const std::vector<OwnedPod>& pods) const;
  void RollOut(const Field& rolling_update, const Workload& workload, const Json& pod_template,
               const std::vector<DaemonNode>& nodes);
  Result<void> CreateOn(const Workload& workload, Json pod, const std::string& node);

  Handle node_changes_;
};

}  // namespace scrim::fakes
