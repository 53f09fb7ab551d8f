#pragma once

#include "fleet/autoscaler_webhook.h"
#include "fleet/desired_replicas.h"

namespace scrim::fleet {

/// By the name of the policy's entry.
using WebhookAnswers = std::map<std::string, WebhookAnswer>;

/// What an autoscaler's policy makes of its Fleet.
struct ScalingDecision {
  /// The entry that decides. Null if each has failed or is outside its schedule.
  const model::PolicyEntry* entry = nullptr;
  /// If set, nothing is decided until the entry's webhook has answered.
  bool awaits_webhook = false;
  /// Nothing if the Fleet is to be left as it is.
  std::optional<Recommendation> recommendation;
  /// Why earlier entries have failed.
  Strings errors;

  bool failed() const { return entry == nullptr && !errors.empty(); }
};

/// Tries the entries in order, at the snapshot's time.
ScalingDecision DecideScaling(const model::AutoscalerPolicy& policy, const FleetSnapshot& snapshot,
                              const WebhookAnswers& answers);

}  // namespace scrim::fleet
