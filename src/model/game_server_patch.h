#pragma once

#include "kube/api.h"
#include "model/game_server.h"

namespace scrim::model {

/// The fields of a status that are set, in the JSON form of a GameServer.
Json StatusJson(const GameServerStatus& status);

/// The JSON form of `spec.ports`.
Json PortsJson(const std::vector<GamePort>& ports);

/// The JSON patch that turns `before` into `after`. It gets 409 unless the object is still at the
/// version of `before`, and leaves alone the fields that GameServer does not hold.
kube::Request PatchGameServer(const GameServer& before, const GameServer& after);

}  // namespace scrim::model
