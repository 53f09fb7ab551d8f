#include "fakes/cluster/workloads/deployment_controller.h"

#include <algorithm>

namespace scrim::fakes {
namespace {

Json DeploymentCondition(const char* type, const char* status, const char* reason) {
  return {{"type", type}, {"status", status}, {"reason", reason}};
}

/// Counts each set's Pods. Those of a new Deployment's set were restored, and it starts with them.
void CountSetPods(const std::vector<OwnedPod>& pods, bool is_new, std::vector<TemplateSet>& sets) {
  for (TemplateSet& set : sets) {
    set.available = 0;
    set.has_pods = false;
    for (const OwnedPod& owned : pods) {
      if (owned.template_hash != set.hash || owned.pod->Finished()) continue;
      set.available += owned.available ? 1 : 0;
      set.replicas += is_new && owned.IsActive() ? 1 : 0;
      set.has_pods = true;
    }
  }
}

}  // namespace

/// Makes the set of the current template the last.
void DeploymentController::SelectTemplate(const Workload& workload, Rollout& rollout) const {
  std::vector<TemplateSet>& sets = rollout.sets;
  if (!sets.empty() && sets.back().hash == workload.template_hash) return;
  std::erase_if(sets, [](const TemplateSet& set) { return set.replicas == 0 && !set.has_pods; });
  const auto earlier = std::ranges::find(sets, workload.template_hash, &TemplateSet::hash);
  if (earlier == sets.end()) {
    sets.push_back({workload.template_hash, workload.pod_template});
  } else {
    std::rotate(earlier, earlier + 1, sets.end());
  }
  rollout.last_progress = now();
  rollout.completed = false;
}

void DeploymentController::Sync(const Field& object, const Workload& workload,
                                std::vector<OwnedPod> pods) {
  const RolloutStrategy strategy = ReadRolloutStrategy(object["spec"]);
  const int replicas = LimitedReplicas(workload);
  Rollout& rollout = rollouts_[workload.meta.key];
  const bool is_new = rollout.sets.empty();
  if (replicas != rollout.replicas) ScaleSets(strategy, replicas, rollout.sets);
  rollout.replicas = replicas;
  if (!strategy.paused || (is_new && !pods.empty())) SelectTemplate(workload, rollout);
  CountSetPods(pods, is_new, rollout.sets);
  if (!strategy.paused) AdvanceRollout(strategy, replicas, rollout.sets);

  std::erase_if(pods, [](const OwnedPod& owned) { return !owned.IsActive(); });
  PodCounts counts;
  for (const OwnedPod& owned : pods) {
    ++counts.total;
    counts.updated += owned.template_hash == workload.template_hash ? 1 : 0;
    counts.ready += owned.pod->ready ? 1 : 0;
    counts.available += owned.available ? 1 : 0;
  }
  const Result<void> resized = ResizeSets(workload, rollout, std::move(pods));

  const bool available = counts.available >= replicas - strategy.MaxUnavailable(replicas);
  Json conditions = Json::array(
      {available ? DeploymentCondition("Available", "True", "MinimumReplicasAvailable")
                 : DeploymentCondition("Available", "False", "MinimumReplicasUnavailable"),
       ProgressCondition(workload, strategy, counts, rollout)});
  if (!resized) {
    conditions.push_back(DeploymentCondition("ReplicaFailure", "True", "FailedCreate"));
    conditions[2]["message"] = resized.error().message;
  }
  int wanted = 0;
  for (const TemplateSet& set : rollout.sets) wanted += set.replicas;
  WriteStatus(workload, {{"observedGeneration", workload.generation},
                         {"replicas", counts.total},
                         {"updatedReplicas", counts.updated},
                         {"readyReplicas", counts.ready},
                         {"availableReplicas", counts.available},
                         {"unavailableReplicas", std::max(wanted - counts.available, 0)},
                         {"conditions", std::move(conditions)}});
}

// Deletions come first, so that the surge is never exceeded.
Result<void> DeploymentController::ResizeSets(const Workload& workload, const Rollout& rollout,
                                              std::vector<OwnedPod> active) {
  std::map<std::string, int> surplus;
  for (const OwnedPod& owned : active) ++surplus[owned.template_hash];
  for (const TemplateSet& set : rollout.sets) surplus[set.hash] -= set.replicas;
  if (std::ranges::any_of(surplus, [](const auto& entry) { return entry.second > 0; })) {
    SortForDeletion(active);
    for (const OwnedPod& owned : active) {
      if (surplus[owned.template_hash] <= 0) continue;
      --surplus[owned.template_hash];
      DeletePod(owned);
    }
  }
  for (const TemplateSet& set : rollout.sets) {
    for (int missing = -surplus[set.hash]; missing > 0; --missing) {
      RETURN_IF_ERROR(CreatePod(workload, set.pod_template, set.hash, NextNumberedName(workload)));
    }
  }
  return {};
}

Json DeploymentController::ProgressCondition(const Workload& workload,
                                             const RolloutStrategy& strategy,
                                             const PodCounts& counts, Rollout& rollout) {
  const PodCounts before = std::exchange(rollout.counts, counts);
  if (strategy.paused || counts.updated > before.updated || counts.ready > before.ready ||
      counts.available > before.available ||
      counts.total - counts.updated < before.total - before.updated)
    rollout.last_progress = now();
  if (strategy.paused) return DeploymentCondition("Progressing", "Unknown", "DeploymentPaused");
  rollout.completed |= counts.total == rollout.replicas && counts.updated == counts.total &&
                       counts.available == counts.total;
  if (rollout.completed)
    return DeploymentCondition("Progressing", "True", "NewReplicaSetAvailable");
  const Time deadline = rollout.last_progress + strategy.progress_deadline;
  if (now() >= deadline)
    return DeploymentCondition("Progressing", "False", "ProgressDeadlineExceeded");
  SyncAt(workload, deadline);
  return DeploymentCondition("Progressing", "True", "ReplicaSetUpdated");
}

}  // namespace scrim::fakes
