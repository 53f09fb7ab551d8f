#pragma once

#include <string>

#include "base/http.h"
#include "base/http_url.h"

namespace scrim::http {

struct JsonPost {
  Url url;
  std::string body;
  std::string ca;  // PEM. It replaces the system's roots for this call.
};

/// Calls other servers. No call waits for another.
class Client : NonCopyable {
 public:
  static constexpr std::size_t kMaxReplyKiB = 64;

  virtual ~Client() = default;

  /// Follows redirects, and gives the last response, whatever its status. Fails if there is none,
  /// or if its body is above kMaxReplyKiB; the message completes "the server …". There is no
  /// deadline: dropping the Future ends the call and closes its connection.
  virtual Future<Result<Response>> Post(const JsonPost& post) = 0;
};

}  // namespace scrim::http
