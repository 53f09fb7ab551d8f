#pragma once

#include "gameserver/cloud_product.h"
#include "gameserver/settings.h"
#include "kube/violation.h"

namespace scrim::scenarios {

/// What Scrim would refuse, drop or ignore of an object in one of Agones's groups.
kube::Violations ObjectionsTo(Json object, const gameserver::Settings& settings,
                              const gameserver::CloudProduct& product);

}  // namespace scrim::scenarios
