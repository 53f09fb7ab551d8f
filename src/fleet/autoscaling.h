#pragma once

#include "fleet/families.h"
#include "kube/event.h"
#include "kube/work_queue.h"
#include "model/autoscaler.h"

namespace scrim::fleet {

/// Applies each FleetAutoscaler at its interval, and when it or its Fleet is new. Of several on one
/// Fleet, only the oldest acts.
class Autoscaling : Pinned {
 public:
  /// The arguments outlive it.
  Autoscaling(Env env, kube::Api& api, Families& families);

  kube::Informer<model::Autoscaler>& scalers() { return scalers_; }
  bool synced() const { return scalers_.synced(); }

  void SetActive(bool active);

 private:
  void OnScaler(const model::Autoscaler* before, const model::Autoscaler* after);
  void OnFleet(const model::Fleet* before, const model::Fleet* after);
  void EnqueueScalersOf(const kube::Key& fleet);
  const model::Autoscaler& OldestOnFleetOf(const model::Autoscaler& scaler) const;
  Handle Apply(const kube::Key& key, kube::WorkQueue::Done done);
  Handle GiveUp(const model::Autoscaler& scaler, const kube::Notice& why,
                kube::WorkQueue::Done done);
  Handle Record(const model::Autoscaler& scaler, const model::AutoscalerStatus& status, bool scaled,
                kube::WorkQueue::Done done);

  Env env_;
  kube::Api& api_;
  Families& families_;
  kube::Informer<model::Autoscaler> scalers_;
  kube::EventRecorder events_;
  bool active_ = false;
  kube::WorkQueue queue_;
  std::map<kube::Key, Timer> timers_;
  std::map<kube::Key, kube::Notice> complaints_;  // The last that was posted about each.
  Handle scaler_changes_;
  Handle fleet_changes_;
};

}  // namespace scrim::fleet
