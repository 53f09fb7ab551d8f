#pragma once

#include <optional>
#include <vector>

#include "gateway/plan.h"

namespace scrim::gateway {

/// The ready hosts behind each of a Service's TCP ports. How the endpoints are spread over slices
/// makes no difference. Adds a warning for addresses that are no IP addresses or not whitelisted.
std::vector<Hosts> SelectHosts(const std::vector<model::Port>& ports,
                               const Surroundings& surroundings,
                               const std::optional<Whitelist>& whitelist,
                               std::vector<kube::Notice>& warnings);

}  // namespace scrim::gateway
