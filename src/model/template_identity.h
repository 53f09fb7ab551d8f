#pragma once

#include "base/json.h"

namespace scrim::model {

/// One spelling for all GameServer templates that mean the same. It undoes what passing through
/// Go's structs does, as the template of a GameServerSet from Agones has: quantities are respelt,
/// empty structs appear, and zeros vanish.
Json CanonicalTemplate(Json server);

}  // namespace scrim::model
