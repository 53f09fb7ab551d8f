#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "xds/resource.h"
#include "xds/sink.h"

namespace scrim::xds {

/// A request of either variant.
struct Request {
  std::string node;
  std::string type_url;
  std::string nonce;
  std::optional<std::string> rejection;  // Present in a NACK.

  /// State of the world: all that the client wants. Delta: what it adds to that.
  Strings names;

  std::string version;  // State of the world only.

  // Delta only:
  Strings unsubscribe;
  StringMap initial_versions;
};

/// A response of either variant.
struct Response {
  Type type = Type::kClusters;
  std::string version;
  std::string nonce;
  std::vector<ResourcePtr> resources;
  Strings removed;  // Delta only.
};

Result<Request> DecodeRequest(Variant variant, std::string_view bytes);
std::string EncodeResponse(Variant variant, const Response& response);

/// An assignment with no hosts.
ResourcePtr EmptyAssignment(const std::string& name);

}  // namespace scrim::xds
