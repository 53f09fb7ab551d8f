#pragma once

#include "base/json.h"

namespace scrim::gameserver {

/// What the mutating webhook does to a GameServer update for which DropsLiveState is true: it
/// restores the labels and annotations that Scrim and the game had set. If the update also drops
/// the state, as `kubectl replace` does, it restores the status, ports, defaults, finalizer and
/// owner too.
void RestoreLiveState(const Json& old, Json& object);

}  // namespace scrim::gameserver
