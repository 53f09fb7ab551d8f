#pragma once

#include <string>

#include "io/kube/api_connection.h"
#include "kube/api.h"

// Converts kube::Api's requests, replies and watch events to and from HTTP.
namespace scrim::io {

HttpRequest ToHttp(const kube::Request& request);

/// The server ends the watch after `timeout`.
HttpRequest ToHttp(const kube::WatchRequest& request, Duration timeout);

/// An error says what to fix, where that is known. `origin` names the credentials that were used.
kube::Reply FromHttp(const Result<HttpReply>& reply, const kube::Resource& resource,
                     const std::string& origin);

/// One line of a watch. An ERROR event becomes its Status.
tl::expected<kube::WatchEvent, kube::Status> ParseWatchLine(std::string_view line);

}  // namespace scrim::io
