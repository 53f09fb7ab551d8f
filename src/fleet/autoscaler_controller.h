#pragma once

#include "fleet/fleet_cache.h"
#include "kube/event.h"
#include "kube/work_queue.h"
#include "model/autoscaler.h"

namespace scrim::fleet {

/// Applies each FleetAutoscaler at its interval, and when it or its Fleet is new. Of several on one
/// Fleet, only the oldest acts.
class AutoscalerController : NonCopyable {
 public:
  /// The arguments outlive it.
  AutoscalerController(Env env, kube::Api& api, FleetCache& cache);

  kube::Informer<model::Autoscaler>& autoscalers() { return autoscalers_; }
  bool synced() const { return autoscalers_.synced(); }

  void SetActive(bool active);

 private:
  void OnAutoscaler(const model::Autoscaler* before, const model::Autoscaler* after);
  void OnFleet(const model::Fleet* before, const model::Fleet* after);
  void EnqueueAutoscalersOf(const kube::Key& fleet);
  const model::Autoscaler& OldestOnFleetOf(const model::Autoscaler& autoscaler) const;
  Future<Result<void>> Apply(const kube::Key& key);
  Future<Result<void>> ReportCannotScale(const model::Autoscaler& autoscaler,
                                         const kube::Event& why);
  Future<Result<void>> WriteStatus(const model::Autoscaler& autoscaler,
                                   const model::AutoscalerStatus& status, bool scaled);

  Env env_;
  kube::Api& api_;
  FleetCache& cache_;
  kube::Informer<model::Autoscaler> autoscalers_;
  kube::EventRecorder events_;
  bool active_ = false;
  kube::WorkQueue queue_;
  std::map<kube::Key, Timer> timers_;
  std::map<kube::Key, kube::Event> last_warnings_;  // The last one posted for each autoscaler.
  Handle autoscaler_changes_;
  Handle fleet_changes_;
};

}  // namespace scrim::fleet
