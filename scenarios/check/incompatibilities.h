#pragma once

#include "gameserver/cloud_product.h"
#include "gameserver/settings.h"
#include "kube/violation.h"

namespace scrim::scenarios {

/// The parts of an Agones object that Scrim would refuse, drop or ignore.
kube::Violations FindIncompatibilities(Json object, const gameserver::GameServerSettings& settings,
                                       const gameserver::CloudProduct& product);

}  // namespace scrim::scenarios
