#pragma once

#include "base/runtime.h"
#include "kube/api.h"

namespace scrim::scenarios {

/// Retries the request while the API is down. After a minute, `done` gets the last failure. `api`
/// outlives the Handle.
Handle SendWithRetries(Runtime& runtime, kube::Api& api, kube::Request request,
                       kube::Api::ReplyCallback done);

}  // namespace scrim::scenarios
