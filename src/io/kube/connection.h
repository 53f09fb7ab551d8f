#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "io/kube/credentials.h"
#include "io/os/descriptor.h"

namespace httplib {
class ClientImpl;
}

namespace scrim::io {

struct HttpRequest {
  std::string method = "GET";
  std::string target;
  std::string content_type;
  std::string body;
  bool repeatable = true;  // Whether it stores nothing, and so may be sent twice.
};

struct HttpReply {
  int status = 0;
  std::string body;
  std::optional<Duration> retry_after;
};

/// One kept-alive connection to an API server. One thread at a time makes its blocking calls.
class Connection : Pinned {
 public:
  /// Gets the body of a 200 piece by piece, starting with an empty one. False ends the exchange.
  using Receiver = std::function<bool(std::string_view)>;

  Connection(const ClusterConfig& config, Credentials& credentials);
  ~Connection();

  /// Waits for as long as it takes, so someone must Abort it. After a 401 it tries once more, if
  /// there are new credentials.
  Result<HttpReply> Exchange(const HttpRequest& request, const Receiver& receiver = nullptr);

  /// Makes Exchange fail, now and from now on. Any thread may call it, and it does not block.
  void Abort();
  bool aborted();

 private:
  Result<HttpReply> Attempt(const HttpRequest& request, const Identity& identity,
                            const Receiver& receiver);
  bool ClosedByServer();
  void Open(const Tls& tls);
  void Adopt(int socket);

  const ClusterConfig& config_;
  Credentials& credentials_;
  std::unique_ptr<httplib::ClientImpl> client_;
  Tls tls_;  // That of the client.

  std::mutex mutex_;
  std::optional<Descriptor> socket_;  // A duplicate, so that its number cannot be reused under us.
  bool aborted_ = false;
};

}  // namespace scrim::io
