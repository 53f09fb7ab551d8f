#pragma once

#include <string>

#include "base/json.h"
#include "xds/resource.h"

namespace scrim::fakes {

/// A resource that the gateway has encoded, in proto JSON with Envoy's field names.
Json ResourceToJsonWithKeys(xds::ResourceType type, const std::string& bytes);

/// The same, with the text of each private key replaced.
Json ResourceToJson(xds::ResourceType type, const std::string& bytes);

/// The fields that such a resource can have, as an OpenAPI schema.
Json ResourceSchema(xds::ResourceType type);

}  // namespace scrim::fakes
