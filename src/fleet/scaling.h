#pragma once

#include "fleet/family.h"
#include "model/autoscaler.h"

namespace scrim::fleet {

struct Desire {
  int replicas = 0;
  bool limited = false;  // Whether a bound of the policy has changed the answer.
};

/// How many replicas the family's Fleet should have. Fails if its servers lack what the policy
/// counts.
Result<Desire> DesiredReplicas(const model::ScalingPolicy& policy, const Family& family);

}  // namespace scrim::fleet
