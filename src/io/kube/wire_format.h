#pragma once

#include <string>

#include "io/kube/connection.h"
#include "kube/api.h"

// kube::Api's values as HTTP.
namespace scrim::io {

HttpRequest ToHttp(const kube::Request& request);

/// The server ends the watch after `timeout`.
HttpRequest ToHttp(const kube::WatchRequest& request, Duration timeout);

/// A refusal says what to fix, where that is known. `origin` is whose credentials were used.
kube::Reply FromHttp(const Result<HttpReply>& reply, const kube::Resource& resource,
                     const std::string& origin);

/// One line of a watch. An ERROR event becomes its Status.
tl::expected<kube::WatchEvent, kube::Status> ParseWatchLine(std::string_view line);

}  // namespace scrim::io
