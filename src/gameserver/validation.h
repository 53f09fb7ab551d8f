#pragma once

#include "gameserver/cloud_product.h"

namespace scrim::gameserver {

/// All that is wrong with a new GameServer, which has its defaults and has passed the schema.
kube::Violations Validate(const Json& object, const GameServerSettings& settings,
                          const CloudProduct& product);

}  // namespace scrim::gameserver
