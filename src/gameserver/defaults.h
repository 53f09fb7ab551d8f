#pragma once

#include "base/json.h"
#include "model/feature_gates.h"

// What the mutating webhook does. An object of the wrong shape is left for validation to refuse.
namespace scrim::gameserver {

/// Fills in a new GameServer's defaults, finalizer and first status.
void ApplyDefaults(const model::FeatureGates& gates, Json& object);

/// Sets `containerPort` to `hostPort` for a Pod's Passthrough ports, on clusters that choose the
/// host ports themselves.
void SetPassthroughContainerPorts(Json& pod);

}  // namespace scrim::gameserver
