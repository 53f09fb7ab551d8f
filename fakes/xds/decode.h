#pragma once

#include <string>
#include <variant>

#include "base/result.h"
#include "fakes/xds/proxy_config.h"
#include "xds/resource.h"

namespace scrim::fakes {

struct DecodedResource {
  std::string name;
  std::variant<ProxyCluster, ProxyHosts, ProxyListener, ProxyRouteTable> content;
};

/// Reads the bytes of one resource. Fails where Envoy would reject it.
Result<DecodedResource> DecodeResource(xds::ResourceType type, const std::string& bytes);

}  // namespace scrim::fakes
