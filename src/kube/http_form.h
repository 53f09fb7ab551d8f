#pragma once

#include "base/http.h"
#include "kube/api.h"

// Api's values as Kubernetes spells them in HTTP.
namespace scrim::kube {

http::Request HttpFormOf(const Request& request);

/// The server ends the watch after `timeout`.
http::Request HttpFormOf(const WatchRequest& request, Duration timeout);

/// Reads a Status object that came with this HTTP status.
Status ReadStatus(const Json& body, int code);

}  // namespace scrim::kube
