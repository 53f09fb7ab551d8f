#pragma once

#include "gameserver/cloud_product.h"
#include "model/node.h"

namespace scrim::gameserver {

/// Copies the spec's ports to the status.
void PublishPorts(model::GameServer& server);

/// Sets the server's node, addresses, ports, region and zone. While the server is Reserved or
/// Allocated, the address and ports that players were given do not change.
Result<void> PublishAddress(const model::GamePod& pod, const model::Node& node,
                            const CloudProduct& product, model::GameServer& server);

}  // namespace scrim::gameserver
