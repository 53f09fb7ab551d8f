#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/backoff.h"
#include "fakes/cluster/direct_client.h"
#include "fakes/cluster/runnable_pod.h"
#include "fakes/cluster/workloads/workload.h"

namespace scrim::fakes {

/// A Pod that a workload controls.
struct OwnedPod {
  std::shared_ptr<const RunnablePod> pod;
  std::string template_hash;
  std::uint64_t sequence = 0;  // Grows in the order of their making.
  int deletion_cost = 0;
  std::optional<Time> ready_since;
  bool available = false;  // Ready for minReadySeconds, and not being deleted.

  /// Neither finished nor being deleted.
  bool IsActive() const { return !pod->meta.deleting && !pod->Finished(); }
};

/// What the controllers of the workload kinds share: each workload's Pods, when to sync it, and the
/// writes. `Sync` runs soon after a change of the workload or of one of its Pods.
class WorkloadController : NonCopyable {
 public:
  static constexpr int kMaxPods = 10'000;

  virtual ~WorkloadController() = default;

 protected:
  /// `hash_label` is the label in which a Pod has the hash of its template.
  WorkloadController(Env env, ApiServer& server, const kube::Resource& resource,
                     std::string hash_label);

  /// `object` is the workload as it is stored, and is not being deleted.
  virtual void Sync(const Field& object, const Workload& workload, std::vector<OwnedPod> pods) = 0;

  /// The workload is gone, or another has taken its name.
  virtual void Forget(const kube::Key& /*key*/) {}

  void SyncAll();
  void SyncAt(const Workload& workload, Time time);

  /// If the API refuses the Pod, this posts an Event and syncs again later.
  Result<void> CreatePod(const Workload& workload, Json pod, const std::string& template_hash,
                         const std::string& name);

  /// The workload's name and the next number from 1 that no Pod has.
  std::string NextNumberedName(const Workload& workload);

  /// `prefix` and five characters that look random.
  std::string NextGeneratedName(const Workload& workload, const std::string& prefix);

  void DeletePod(const OwnedPod& owned) const { client_.Delete(kube::kPods, owned.pod->meta.key); }

  /// As in a cluster, a count of zero is left out.
  void WriteStatus(const Workload& workload, Json status) const;

  /// The replicas, up to kMaxPods.
  int LimitedReplicas(const Workload& workload) const;

  Time now() const { return env_.runtime.Now(); }
  const DirectClient& client() const { return client_; }

 private:
  struct WorkloadRecord {
    std::string
        first_template_hash;  // Pods that were restored from a cluster count as made from it.
    std::map<std::string, OwnedPod> pods;
    int last_number = 0;
    Backoff backoff{100ms, 30s};
    Time next_sync = Time::max();
    Timer timer;
  };

  void OnWorkloadChange(const StoreChange& change);
  void OnPodChange(const StoreChange& change);
  std::string OwnerNameOf(const Json& pod) const;
  void ScheduleSync(const kube::Key& key, Time time);
  void RunSync(const kube::Key& key);

  Env env_;
  DirectClient client_;
  const kube::Resource& resource_;
  std::string hash_label_;
  std::map<kube::Key, WorkloadRecord> records_;
  std::uint64_t next_sequence_ = 0;
  Handle workload_changes_;
  Handle pod_changes_;
};

/// The first Pod is the one that a scale-down deletes first: unscheduled, Pending, not ready, of a
/// low deletion cost, on a crowded node, new.
void SortForDeletion(std::vector<OwnedPod>& pods);

}  // namespace scrim::fakes
