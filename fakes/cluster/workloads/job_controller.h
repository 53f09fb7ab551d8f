#pragma once

#include <map>
#include <set>

#include "fakes/cluster/workloads/workload_controller.h"

namespace scrim::fakes {

/// Runs each Job's Pods until enough have succeeded, too many have failed, or its time is up.
class JobController final : public WorkloadController {
 public:
  JobController(Env env, ApiServer& server) : WorkloadController(env, server, kube::kJobs, "") {}

 private:
  struct JobSpec;

  /// Kept here, since a Pod may be deleted after it has counted.
  struct JobProgress {
    std::optional<Time> started;
    std::optional<Time> finished;
    std::set<std::string> running;  // Uids.
    std::set<std::int64_t> completed_indexes;
    int succeeded = 0;
    int failed = 0;
    int failures_in_a_row = 0;
    Time next_attempt;
  };

  void Sync(const Field& object, const Workload& workload, std::vector<OwnedPod> pods) override;
  void Forget(const kube::Key& key) override { jobs_.erase(key); }
  void CountEndedPods(const std::vector<OwnedPod>& pods, JobProgress& progress) const;
  Json FinalCondition(const JobSpec& job, const JobProgress& progress,
                      const std::vector<OwnedPod>& active) const;
  void RunPods(const Workload& workload, const JobSpec& job, JobProgress& progress,
               std::vector<OwnedPod>& active);

  std::map<kube::Key, JobProgress> jobs_;
};

}  // namespace scrim::fakes
