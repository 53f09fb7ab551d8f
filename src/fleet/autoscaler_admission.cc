#include "fleet/admission.h"
#include "model/autoscaler.h"

namespace scrim::fleet {

kube::Violations FleetValidator::CheckAutoscaler(const Json& object) const {
  const auto autoscaler = Decode(object, model::ReadAutoscaler);
  if (!autoscaler) return {{autoscaler.error().place, autoscaler.error().problem}};
  const auto& policy = autoscaler->policy;
  if (!policy) return {{policy.error().place, policy.error().problem}};
  if (policy->type == model::ScalingPolicy::Type::kBuffer || settings_.gates.counts_and_lists)
    return {};
  return {{"spec.policy.type", "needs the feature gate CountsAndLists"}};
}

}  // namespace scrim::fleet
