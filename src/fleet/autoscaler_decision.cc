#include "fleet/autoscaler_decision.h"

namespace scrim::fleet {

ScalingDecision DecideScaling(const model::AutoscalerPolicy& policy, const FleetSnapshot& snapshot,
                              const WebhookAnswers& answers) {
  Strings errors;
  for (const model::PolicyEntry& entry : policy.entries) {
    if (entry.schedule && !entry.schedule->IsActive(snapshot.now)) continue;
    if (const model::ScalingPolicy* scaling = entry.scaling()) {
      const Result<Recommendation> recommendation = DesiredReplicas(*scaling, snapshot);
      if (recommendation) return {&entry, false, *recommendation, errors};
      errors.push_back(recommendation.error().message);
      continue;
    }
    if (!answers.contains(entry.name)) return {.entry = &entry, .awaits_webhook = true};
    const WebhookAnswer& answer = answers.at(entry.name);
    if (!answer) {
      errors.push_back(answer.error().message);
      continue;
    }
    ScalingDecision decision{.entry = &entry, .errors = errors};
    if (const std::optional<int>& replicas = *answer) decision.recommendation = {*replicas};
    return decision;
  }
  return {.errors = errors};
}

}  // namespace scrim::fleet
