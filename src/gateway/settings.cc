#include "gateway/settings.h"

#include <algorithm>

namespace scrim::gateway {

std::string GatewaySettings::HomeNamespace() const {
  const auto named =
      std::ranges::find_if(namespaces, [](const std::string& ns) { return ns != kAllNamespaces; });
  return named == namespaces.end() ? "default" : *named;
}

const kube::Resource& GatewaySettings::EndpointsResource() const {
  return UsesSlices() ? kube::kEndpointSlices : kube::kEndpoints;
}

bool GatewaySettings::Watches(const std::string& ns) const {
  return std::ranges::any_of(
      namespaces, [&](const std::string& one) { return one == ns || one == kAllNamespaces; });
}

}  // namespace scrim::gateway
