#pragma once

#include <optional>
#include <vector>

#include "model/game_server.h"

namespace scrim::model {

// A Pod's ports cannot change, but its server's can: even `kubectl apply` of the same manifest
// erases the assigned host ports. So the controller keeps a copy in an annotation.

inline constexpr const char* kPinnedPortsAnnotation = "scrim.dev/ports";

/// Copies `spec.ports` to the annotation.
void PinPorts(GameServer& server);

/// The pinned ports, if `spec.ports` differs from them.
std::optional<std::vector<GamePort>> PortsToRestore(const GameServer& server);

}  // namespace scrim::model
