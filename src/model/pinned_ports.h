#pragma once

#include <optional>
#include <vector>

#include "model/game_server.h"

namespace scrim::model {

// A Pod's ports cannot change, but its server's can, and a mere `kubectl apply` of the same
// manifest wipes those that were picked. So the controller keeps a copy that such a write leaves.

inline constexpr const char* kPinnedPortsAnnotation = "scrim.dev/ports";

/// Takes that copy.
void PinPorts(GameServer& server);

/// The pinned ports, if the spec has others.
std::optional<std::vector<GamePort>> PortsToRestore(const GameServer& server);

}  // namespace scrim::model
