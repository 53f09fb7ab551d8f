#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "xds/resource.h"
#include "xds/sink.h"

namespace scrim::xds {

/// A request of either variant.
struct DiscoveryRequest {
  std::string node;
  std::string type_url;
  std::string nonce;
  std::optional<std::string> rejection;  // Present in a NACK.

  /// State of the world: all the names that the client wants. Delta: the names that it adds.
  Strings names;

  std::string version;  // State of the world only.

  // Delta only:
  Strings unsubscribe;
  StringMap initial_versions;
};

/// A response of either variant.
struct DiscoveryResponse {
  ResourceType type = ResourceType::kClusters;
  std::string version;
  std::string nonce;
  std::vector<ResourcePtr> resources;
  Strings removed;  // Delta only.
};

Result<DiscoveryRequest> DecodeRequest(Variant variant, std::string_view bytes);
std::string EncodeResponse(Variant variant, const DiscoveryResponse& response);

ResourcePtr EmptyAssignment(const std::string& name);

}  // namespace scrim::xds
