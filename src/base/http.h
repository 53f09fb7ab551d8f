#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/future.h"
#include "base/message_stream.h"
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
  std::string_view content_type = "text/plain; charset=utf-8";

  /// In place of the body: a line for each message, or on a request for a WebSocket, a text frame.
  std::shared_ptr<MessageStream> stream;
  Strings headers;  // Further ones, each as `Name: value`.
};

/// Maps requests to responses, and knows no sockets.
class Handler : NonCopyable {
 public:
  virtual ~Handler() = default;

  /// The Future is dropped if the server stops first, and by some servers if the client goes.
  virtual Future<Response> Serve(const Request& request) = 0;

  /// Gets the part of a chunked body that has arrived. If it returns true, Serve does not get that.
  virtual bool ConsumeBodyChunk(std::string_view /*path*/, const std::string& /*body*/) {
    return false;
  }
};

}  // namespace scrim::http
