#pragma once

#include <string>
#include <vector>

#include "xds/messages.h"

// The client's half of xds/messages.h.
namespace scrim::fakes {

struct ReceivedResponse {
  struct Resource {
    std::string bytes;
    std::string name;  // Delta only, as is the version.
    std::string version;
  };

  xds::Type type = xds::Type::kClusters;
  std::string version;
  std::string nonce;
  std::vector<Resource> resources;
  Strings removed;
};

std::string EncodeRequest(xds::Variant variant, const xds::Request& request);
Result<ReceivedResponse> DecodeResponse(xds::Variant variant, std::string_view bytes);

}  // namespace scrim::fakes
