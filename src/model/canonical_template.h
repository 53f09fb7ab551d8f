#pragma once

#include "base/json.h"

namespace scrim::model {

/// The same JSON for all equivalent GameServer templates. It undoes a round trip through Go's
/// structs, which the template of a GameServerSet from Agones has made: quantities are reformatted,
/// empty structs are added, and zeros are dropped.
Json CanonicalTemplate(Json server);

}  // namespace scrim::model
