#pragma once

#include "fleet/autoscaler_decision.h"
#include "kube/event.h"
#include "kube/informer.h"

namespace scrim::fleet {

/// What one pass over an autoscaler has to write.
struct AutoscalerWrites {
  model::AutoscalerStatus status;
  /// If set, the Fleet is scaled from these replicas to `status.desired`.
  std::optional<int> scale_from;
  /// If not empty, it is scaled only if it still has this version.
  std::string fleet_version;
  bool posts_scaling_event = true;
  /// What is wrong. Each is posted once for as long as it lasts.
  std::vector<kube::Event> warnings;
};

/// Writes a Fleet's replicas, and its autoscaler's status and Events.
class AutoscalerWriter : NonCopyable {
 public:
  enum class Outcome { kWritten, kFleetChanged };

  /// The arguments outlive it.
  AutoscalerWriter(Env env, kube::Api& api, kube::Informer<model::Autoscaler>& autoscalers);

  Future<Result<Outcome>> Write(const model::Autoscaler& autoscaler,
                                const AutoscalerWrites& writes);

 private:
  Future<Result<Outcome>> WriteStatus(const model::Autoscaler& autoscaler,
                                      const AutoscalerWrites& writes);
  void PostStatusEvents(const model::Autoscaler& autoscaler, const model::AutoscalerStatus& status);
  void PostNewWarnings(const kube::Meta& autoscaler, const std::vector<kube::Event>& warnings);

  Runtime& runtime_;
  kube::Api& api_;
  kube::Informer<model::Autoscaler>& autoscalers_;
  kube::EventRecorder events_;
  std::map<std::string, std::vector<kube::Event>> last_warnings_;  // By the autoscaler's uid.
  Handle deletions_;
};

}  // namespace scrim::fleet
