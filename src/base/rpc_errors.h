#pragma once

#include "base/http.h"
#include "base/rpc.h"

namespace scrim::rpc {

/// The HTTP status that gRPC's REST gateways give a code.
int HttpStatusOf(Code code);

/// A refusal as those gateways send it: `{code, message, details}`.
http::Response ErrorResponse(const Status& status);

}  // namespace scrim::rpc
