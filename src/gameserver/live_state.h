#pragma once

#include "base/json.h"

namespace scrim::gameserver {

/// What the mutating webhook does to an update of a GameServer for which DropsLiveState holds. It
/// gets back the labels and annotations that Scrim and the game had put on it. One that also drops
/// the state, as `kubectl replace` does, gets back its status, ports, defaults, finalizer and owner
/// too.
void KeepLiveState(const Json& old, Json& object);

}  // namespace scrim::gameserver
