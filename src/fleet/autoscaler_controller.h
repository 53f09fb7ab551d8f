#pragma once

#include "fleet/autoscaler_peak.h"
#include "fleet/autoscaler_writer.h"
#include "fleet/fleet_cache.h"
#include "kube/work_queue.h"
#include "model/feature_gates.h"

namespace scrim::fleet {

/// Applies each FleetAutoscaler at its interval, when it or its Fleet is new, and if it asks for
/// that, after allocations. Of several on one Fleet, only the oldest acts.
///
/// A pass that needs a webhook's answer leaves the queue, and starts again when it has the answer.
/// So a slow webhook holds up no other autoscaler, and each has at most one call under way.
class AutoscalerController : NonCopyable {
 public:
  /// The arguments outlive it. `webhooks` may be null.
  AutoscalerController(Env env, kube::Api& api, FleetCache& cache,
                       kube::Informer<model::GameServer>& servers, http::Client* webhooks,
                       const model::FeatureGates& gates);

  kube::Informer<model::Autoscaler>& autoscalers() { return autoscalers_; }
  bool synced() const { return autoscalers_.synced(); }

  void SetActive(bool active);

 private:
  /// What the leader remembers of one autoscaler's present spec.
  struct Progress {
    bool full_pass_due = true;     // Any other pass follows an allocation, and only scales up.
    bool posted_scale_up = false;  // Whether such a pass has had its Event in this interval.
    Timer next_full_pass;
    Timer next_scale_up;
    Handle webhook_call;
    WebhookAnswers answers;  // Of the pass that is under way.
  };

  void OnAutoscaler(const model::Autoscaler* before, const model::Autoscaler* after);
  void OnFleet(const model::Fleet* before, const model::Fleet* after);
  void OnServer(const model::GameServer* before, const model::GameServer* after);
  void RestartAutoscalersOf(const kube::Key& fleet);
  void ScheduleFullPass(const kube::Key& key, Duration delay);
  void ScheduleScaleUp(const kube::Key& key);
  /// Why it cannot act, whatever its Fleet is like.
  std::optional<kube::Event> FindObstacle(const model::Autoscaler& autoscaler) const;

  Future<Result<void>> Apply(const kube::Key& key);
  void StartWebhookCall(const kube::Key& key, const model::PolicyEntry& entry,
                        const FleetSnapshot& snapshot);
  AutoscalerWrites PlanWrites(const model::Autoscaler& autoscaler, const model::Fleet& fleet,
                              const ScalingDecision& decision);
  int HoldPeak(const model::Autoscaler& autoscaler, const model::Fleet& fleet,
               const model::PolicyEntry& entry, int wanted);
  Future<Result<void>> FinishPass(const model::Autoscaler& autoscaler, AutoscalerWrites writes);

  Env env_;
  FleetCache& cache_;
  http::Client* webhooks_;
  const model::FeatureGates& gates_;
  kube::Informer<model::Autoscaler> autoscalers_;
  kube::Index<kube::Key, kube::Key> autoscalers_by_fleet_;
  AutoscalerWriter writer_;
  bool active_ = false;
  kube::WorkQueue queue_;
  std::map<kube::Key, Progress> progress_;
  std::map<kube::Key, RecentPeak> peaks_;  // By Fleet, where there is a scale-down delay.
  std::vector<Handle> subscriptions_;
};

}  // namespace scrim::fleet
