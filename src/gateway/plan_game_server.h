#pragma once

#include <optional>

#include "gateway/plan_service.h"
#include "model/game_server.h"

namespace scrim::gateway {

/// The key of a GameServer's plan. It contains a slash, so it cannot equal the key of a Service.
kube::Key PlanKeyOf(const model::GameServer& server);

/// The plan of a GameServer that asks for a host name, `<name>.<namespace>.<domain>`; nothing for
/// any other. It routes to the Pod, with the same rules and annotations as a Service.
std::optional<ServicePlan> PlanGameServer(const model::GameServer& server,
                                          const GatewaySettings& settings);

}  // namespace scrim::gateway
