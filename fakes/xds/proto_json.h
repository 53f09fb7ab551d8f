#pragma once

#include <string>

#include "base/json.h"
#include "xds/resource.h"

namespace scrim::fakes {

/// A resource that the gateway has encoded, in proto JSON with Envoy's field names. The text of a
/// private key is replaced.
Json ResourceToJson(xds::ResourceType type, const std::string& bytes);

/// The fields that such a resource can have, as an OpenAPI schema.
Json ResourceSchema(xds::ResourceType type);

}  // namespace scrim::fakes
