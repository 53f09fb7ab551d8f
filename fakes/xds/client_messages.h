#pragma once

#include <string>
#include <vector>

#include "xds/messages.h"

// The client side of xds/messages.h: encodes requests and decodes responses.
namespace scrim::fakes {

struct ReceivedResponse {
  struct ReceivedResource {
    std::string bytes;
    std::string name;  // `name` and `version` are set only in the delta variant.
    std::string version;
  };

  xds::ResourceType type = xds::ResourceType::kClusters;
  std::string version;
  std::string nonce;
  std::vector<ReceivedResource> resources;
  Strings removed;
};

std::string EncodeRequest(xds::Variant variant, const xds::DiscoveryRequest& request);
Result<ReceivedResponse> DecodeResponse(xds::Variant variant, std::string_view bytes);

}  // namespace scrim::fakes
