#pragma once

#include <optional>
#include <vector>

#include "gateway/plan_service.h"

namespace scrim::gateway {

/// The ready hosts behind each of a Service's TCP ports, regardless of how the endpoints are split
/// into slices. Adds a warning for addresses that are not IP addresses or not whitelisted.
std::vector<Hosts> SelectHosts(const std::vector<model::Port>& ports, const ServiceContext& context,
                               const std::optional<Whitelist>& whitelist,
                               std::vector<kube::Event>& warnings);

}  // namespace scrim::gateway
