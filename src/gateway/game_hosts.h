#pragma once

#include <optional>

#include "gateway/plan.h"
#include "model/game_server.h"

namespace scrim::gateway {

/// Where a GameServer's plan is filed among those of the Services, whose names hold no slash.
kube::Key PlanKeyOf(const model::GameServer& server);

/// The plan of a server that has asked for a host name, `<name>.<namespace>.<domain>`; nothing for
/// any other. It leads to the Pod, under the rules and annotations that hold for a Service.
std::optional<Plan> PlanGameServer(const model::GameServer& server, const Settings& settings);

}  // namespace scrim::gateway
