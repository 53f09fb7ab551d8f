#pragma once

#include "gameserver/cloud_product.h"
#include "model/node.h"

namespace scrim::gameserver {

/// Copies the spec's ports to the status.
void PublishPorts(model::GameServer& server);

/// Says where the server is: its node, addresses, ports, region and zone. While it is Reserved or
/// Allocated, what players were told stays as it is.
Result<void> Publish(const model::GamePod& pod, const model::Node& node,
                     const CloudProduct& product, model::GameServer& server);

}  // namespace scrim::gameserver
