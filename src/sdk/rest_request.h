#pragma once

#include "base/field.h"
#include "base/http.h"

namespace scrim::sdk {

/// The REST request for the RPC that `call` names in kebab case, as `set-label`. `arguments` is its
/// body, with what the path needs. Unlike the sidecar, it refuses an unknown key.
http::Request ReadRestRequest(const Field& call, const Field& arguments);

}  // namespace scrim::sdk
