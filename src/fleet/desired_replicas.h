#pragma once

#include "fleet/fleet_snapshot.h"
#include "model/autoscaler.h"

namespace scrim::fleet {

struct Recommendation {
  int replicas = 0;
  bool limited = false;  // Whether a bound of the policy has changed the answer.
};

/// How many replicas the snapshot's Fleet should have. Fails if its template lacks the policy's
/// counter or list, or leaves no room in it.
Result<Recommendation> DesiredReplicas(const model::ScalingPolicy& policy,
                                       const FleetSnapshot& snapshot);

}  // namespace scrim::fleet
