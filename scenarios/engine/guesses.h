#pragma once

#include <vector>

#include "fakes/kube/object_store.h"
#include "gameserver/settings.h"

namespace scrim::scenarios {

/// The Node and the Pod that a restored GameServer must have had, where the store lacks them.
std::vector<Json> GuessWhatIsMissing(const Json& object, const fakes::ObjectStore& store,
                                     const gameserver::Settings& settings);

}  // namespace scrim::scenarios
