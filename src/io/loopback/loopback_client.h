#pragma once

#include <optional>

#include "base/duration.h"
#include "base/http.h"

namespace scrim::io {

/// Sends a request to 127.0.0.1, blocking for up to `timeout`. Nothing if there is no response.
std::optional<http::Response> SendToLoopback(int port, const http::Request& request,
                                             Duration timeout = 1s);

/// Returns nothing if nobody listens on the socket, and a 504 if no response comes within 1s.
std::optional<http::Response> SendToUnixSocket(const std::string& path,
                                               const http::Request& request);

}  // namespace scrim::io
