#pragma once

#include <string>
#include <vector>

#include "gateway/settings.h"
#include "model/port.h"

namespace scrim::gateway {

/// Fails unless an ExternalName Service may route to this host. Anyone who can write a Service
/// could otherwise publish the proxy's own admin port, or the cloud's metadata service.
Result<void> CheckExternalName(const std::string& host, const std::vector<model::Port>& ports,
                               const GatewaySettings& settings);

}  // namespace scrim::gateway
