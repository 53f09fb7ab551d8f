#pragma once

#include "base/metrics.h"
#include "model/autoscaler.h"
#include "model/fleet.h"

// The gauges of Fleets and autoscalers, under Agones's names.
namespace scrim::fleet {

void ClearFleetGauges(Metrics& metrics);
void SetFleetGauges(const model::Fleet& fleet, int updated_replicas, Metrics& metrics);
void SetAutoscalerGauges(const model::Autoscaler& autoscaler, Metrics& metrics);

}  // namespace scrim::fleet
