#pragma once

#include "model/autoscaler.h"
#include "scenarios/engine/world.h"

namespace scrim::scenarios {

/// Such as `the webhook at http://… answered with status 503`. Empty unless the autoscaler's status
/// shows that a webhook keeps it from deciding, or has passed the decision to a later entry.
std::string DescribeWebhookFailure(World& world, const model::Autoscaler& autoscaler);

}  // namespace scrim::scenarios
