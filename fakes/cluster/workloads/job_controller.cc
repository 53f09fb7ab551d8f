#include "fakes/cluster/workloads/job_controller.h"

#include "model/condition.h"

namespace scrim::fakes {
namespace {

constexpr const char* kCompletionIndexLabel = "batch.kubernetes.io/job-completion-index";

std::int64_t CompletionIndexOf(const OwnedPod& owned) {
  return ParseInt(ValueOf(owned.pod->labels, kCompletionIndexLabel)).value_or(-1);
}

int RestartsOf(const OwnedPod& owned) {
  int restarts = 0;
  for (const char* list : {"initContainerStatuses", "containerStatuses"}) {
    for (const Json& status : owned.pod->status[list].elements())
      restarts += status["restartCount"].number_or(0);
  }
  return restarts;
}

std::optional<Duration> ReadSeconds(const Field& seconds) {
  if (!seconds.present()) return std::nullopt;
  return 1s * seconds.Int(std::numeric_limits<int>::max());
}

}  // namespace

struct JobController::JobSpec {
  int parallelism = 1;
  std::optional<int> completions;  // Without it, the first success ends the Job.
  int backoff_limit = 0;
  bool indexed = false;
  bool suspended = false;
  std::optional<Duration> deadline;
  std::optional<Duration> time_to_live;
};

void JobController::Sync(const Field& object, const Workload& workload,
                         std::vector<OwnedPod> pods) {
  const Field spec = object["spec"];
  JobSpec job{.parallelism = std::min(spec["parallelism"].Int(1), kMaxPods),
              .backoff_limit = spec["backoffLimit"].Int(6),
              .indexed = spec["completionMode"].String() == "Indexed",
              .suspended = spec["suspend"].Bool(),
              .deadline = ReadSeconds(spec["activeDeadlineSeconds"]),
              .time_to_live = ReadSeconds(spec["ttlSecondsAfterFinished"])};
  if (spec["completions"].present() || !spec["parallelism"].present())
    job.completions = spec["completions"].Int(1);
  JobProgress& progress = jobs_[workload.meta.key];
  if (model::ReadCondition(object, "Complete") == true ||
      model::ReadCondition(object, "Failed") == true) {
    if (!progress.finished) progress.finished = now();
    if (!job.time_to_live) return;
    if (now() < *progress.finished + *job.time_to_live)
      return SyncAt(workload, *progress.finished + *job.time_to_live);
    return client().Delete(kube::kJobs, workload.meta.key);
  }

  CountEndedPods(pods, progress);
  std::erase_if(pods, [](const OwnedPod& owned) { return !owned.IsActive(); });
  if (job.suspended) progress.started.reset();
  if (!job.suspended && !progress.started) progress.started = now();
  const Json ending = FinalCondition(job, progress, pods);
  if (!ending.is_null()) job.suspended = true;  // Its remaining Pods are deleted.
  RunPods(workload, job, progress, pods);

  Json status = {{"active", pods.size()},
                 {"ready", std::ranges::count_if(pods, &OwnedPod::available)},
                 {"succeeded", progress.succeeded},
                 {"failed", progress.failed}};
  if (progress.started) status["startTime"] = FormatTime(*progress.started);
  if (ending["type"] == "Complete") status["completionTime"] = FormatTime(now());
  if (!ending.is_null()) {
    status["conditions"] = Json::array({ending});
    SyncAt(workload, now());
  } else if (job.deadline && progress.started) {
    SyncAt(workload, *progress.started + *job.deadline);
  }
  WriteStatus(workload, std::move(status));
}

// A Pod that someone else deletes has failed. The wait after a failure is 10s, doubling up to 10m.
void JobController::CountEndedPods(const std::vector<OwnedPod>& pods, JobProgress& progress) const {
  std::set<std::string> lost = std::exchange(progress.running, {});
  for (const OwnedPod& owned : pods) {
    const std::string& uid = owned.pod->meta.uid;
    if (owned.IsActive()) {
      progress.running.insert(uid);
      lost.erase(uid);
    } else if (owned.pod->phase == model::PodPhase::kSucceeded && lost.erase(uid) > 0) {
      ++progress.succeeded;
      progress.failures_in_a_row = 0;
      progress.completed_indexes.insert(CompletionIndexOf(owned));
    }
  }
  if (lost.empty()) return;
  progress.failed += static_cast<int>(lost.size());
  progress.failures_in_a_row += static_cast<int>(lost.size());
  progress.next_attempt =
      now() + std::min<Duration>(5s * (1 << std::min(progress.failures_in_a_row, 7)), 10min);
}

/// Null while the Job goes on.
Json JobController::FinalCondition(const JobSpec& job, const JobProgress& progress,
                                   const std::vector<OwnedPod>& active) const {
  const auto condition = [](const char* type, const char* reason) {
    return Json{{"type", type}, {"status", "True"}, {"reason", reason}};
  };
  int restarts = 0;
  for (const OwnedPod& owned : active) {
    if (owned.pod->restart_policy == model::RestartPolicy::kOnFailure)
      restarts += RestartsOf(owned);
  }
  if (progress.failed > job.backoff_limit || restarts >= std::max(job.backoff_limit, 1))
    return condition("Failed", "BackoffLimitExceeded");
  if (progress.succeeded >= job.completions.value_or(1) && active.empty())
    return condition("Complete", "CompletionsReached");
  if (job.deadline && progress.started && now() >= *progress.started + *job.deadline)
    return condition("Failed", "DeadlineExceeded");
  return nullptr;
}

/// Leaves in `active` the Pods that it has not deleted.
void JobController::RunPods(const Workload& workload, const JobSpec& job, JobProgress& progress,
                            std::vector<OwnedPod>& active) {
  std::int64_t wanted = job.suspended ? 0 : job.parallelism;
  if (job.completions)
    wanted = std::clamp<std::int64_t>(*job.completions - progress.succeeded, 0, wanted);
  if (!job.completions && progress.succeeded > 0) wanted = std::min(wanted, std::ssize(active));
  if (std::ssize(active) > wanted) {
    SortForDeletion(active);
    for (const OwnedPod& owned : std::span(active).first(active.size() - wanted)) {
      progress.running.erase(owned.pod->meta.uid);
      DeletePod(owned);
    }
    active.erase(active.begin(), active.end() - wanted);
  }
  if (std::ssize(active) == wanted) return;
  if (now() < progress.next_attempt) return SyncAt(workload, progress.next_attempt);

  const std::string& name = workload.meta.key.name;
  Json pod = workload.pod_template;
  for (const std::string prefix : {"", "batch.kubernetes.io/"}) {
    pod["metadata"]["labels"][prefix + "job-name"] = name;
    pod["metadata"]["labels"][prefix + "controller-uid"] = workload.meta.uid;
  }
  std::set<std::int64_t> taken =
      job.indexed ? progress.completed_indexes : std::set<std::int64_t>();
  for (const OwnedPod& owned : active) taken.insert(CompletionIndexOf(owned));
  std::int64_t index = 0;
  for (std::int64_t count = std::ssize(active); count < wanted; ++count, ++index) {
    while (taken.contains(index)) ++index;
    if (job.indexed) pod["metadata"]["labels"][kCompletionIndexLabel] = std::to_string(index);
    const kube::Key key{
        workload.meta.key.ns,
        NextGeneratedName(workload, job.indexed ? fmt::format("{}-{}", name, index) : name)};
    if (!CreatePod(workload, pod, "", key.name)) return;
    progress.running.insert(kube::UidOf(client().store().Find(kube::kPods, key)));
  }
}

}  // namespace scrim::fakes
