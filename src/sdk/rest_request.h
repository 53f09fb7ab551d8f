#pragma once

#include "base/field.h"
#include "base/http.h"

namespace scrim::sdk {

/// The REST request for the RPC that `call` names in kebab case, as `set-label`. `arguments` gives
/// the body and the path parameter. Unlike the sidecar, this function rejects an unknown key.
http::Request ReadRestRequest(const Field& call, const Field& arguments);

/// The fields of that call's REST reply, as an OpenAPI schema without their types. The call exists.
Json RestReplySchema(const std::string& call);

}  // namespace scrim::sdk
