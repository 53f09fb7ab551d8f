#pragma once

#include <optional>

#include "base/duration.h"
#include "base/http.h"

namespace scrim::io {

/// One request to 127.0.0.1, which blocks for up to `timeout`. Nothing if there is no answer.
std::optional<http::Response> AskLoopback(int port, const http::Request& request,
                                          Duration timeout = 1s);

}  // namespace scrim::io
