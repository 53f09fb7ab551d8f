#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/feed.h"
#include "base/handle.h"
#include "base/text.h"

namespace scrim::http {

struct Request {
  std::string method;
  std::string path;
  std::string query;  // Without the `?`.
  StringMap headers;  // By lower-case name.
  std::string body;
};

struct Response {
  int status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";

  /// In place of the body: a line for each message, or on a request for a WebSocket, a text frame.
  std::shared_ptr<Feed> feed;
};

/// Maps requests to responses, and knows no sockets.
class Handler : Pinned {
 public:
  using Respond = std::function<void(Response)>;

  virtual ~Handler() = default;

  /// Calls `respond` once, at once or later. The Handle is dropped if the server stops first.
  virtual Handle Serve(const Request& request, Respond respond) = 0;
};

}  // namespace scrim::http
