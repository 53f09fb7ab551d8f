#pragma once

#include "fleet/admission.h"
#include "model/autoscaler.h"

namespace scrim::fleet {

/// What the policy uses that a feature gate turns off.
kube::Violations CheckPolicyGates(const model::AutoscalerPolicy& policy,
                                  const model::FeatureGates& gates);

/// Refuses a Schedule's `end` that has passed, unless the `old` autoscaler has it too. So an
/// autoscaler can still be edited after one of its entries has ended.
kube::Violations CheckScheduleEnds(const Json& object, const Json& old, Time now);

}  // namespace scrim::fleet
