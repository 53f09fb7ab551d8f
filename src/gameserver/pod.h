#pragma once

#include "gameserver/cloud_product.h"

namespace scrim::gameserver {

/// The server's template with its ports, sidecar, probe and labels. Whatever else the template
/// holds passes through. The server must still have its template.
Result<Json> BuildPod(const model::GameServer& server, const GameServerSettings& settings,
                      const CloudProduct& product);

}  // namespace scrim::gameserver
