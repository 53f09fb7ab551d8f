#pragma once

#include "base/runtime.h"
#include "kube/api.h"

namespace scrim::scenarios {

/// Sends a request again and again while the API is down. After a minute, the last failure is the
/// reply. `api` outlives the Handle.
Handle SendPatiently(Runtime& runtime, kube::Api& api, kube::Request request,
                     kube::Api::ReplyCallback done);

}  // namespace scrim::scenarios
