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
  StringMap headers;  // By lower-case name. A repeated header has a line for each value.
  std::string body;

  /// The client's certificate and those above it, in PEM. It holds the key; nothing else is
  /// checked.
  std::string peer_chain;
};

/// On the wire, a 429 or 503 gets `Retry-After`. Clients then repeat even a write, so either must
/// mean that nothing was done.
struct Response {
  int status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";

  /// In place of the body: a line for each message, or on a request for a WebSocket, a text frame.
  std::shared_ptr<Feed> feed;
  Strings headers;  // Further ones, each as `Name: value`.
};

/// Maps requests to responses, and knows no sockets.
class Handler : Pinned {
 public:
  using Respond = std::function<void(Response)>;

  virtual ~Handler() = default;

  /// Calls `respond` once, at once or later. The Handle is dropped if the server stops first.
  virtual Handle Serve(const Request& request, Respond respond) = 0;

  /// Is shown what has come of a chunked body that goes on. What it takes, Serve does not get.
  virtual bool TakePart(std::string_view /*path*/, const std::string& /*body*/) { return false; }
};

/// Nothing unless the handler answers at once.
inline std::optional<Response> AskAtOnce(Handler& handler, const Request& request) {
  std::optional<Response> answer;
  const Handle call =
      handler.Serve(request, [&answer](Response given) { answer = std::move(given); });
  return answer;
}

}  // namespace scrim::http
