#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "io/kube/credential_provider.h"
#include "io/os/file_descriptor.h"

namespace httplib {
class ClientImpl;
}

namespace scrim::io {

struct HttpRequest {
  std::string method = "GET";
  std::string target;
  std::string content_type;
  std::string body;
  bool repeatable = true;  // Whether it changes nothing on the server, so may be resent.
};

struct HttpReply {
  int status = 0;
  std::string body;
  std::optional<Duration> retry_after;
};

/// One kept-alive connection to an API server. One thread at a time makes its blocking calls.
class ApiConnection : NonCopyable {
 public:
  /// Receives a 200 response's body in pieces, the first of them empty. Returning false aborts.
  using BodyReceiver = std::function<bool(std::string_view)>;

  ApiConnection(const ClusterConfig& config, CredentialProvider& credentials);
  ~ApiConnection();

  /// Has no deadline of its own: the caller must enforce one with Abort. After a 401 it tries once
  /// more, if there are new credentials.
  Result<HttpReply> RoundTrip(const HttpRequest& request, const BodyReceiver& receiver = nullptr);

  /// Makes the current and every later RoundTrip fail. It is thread-safe and does not block.
  void Abort();
  bool aborted();

 private:
  Result<HttpReply> Attempt(const HttpRequest& request, const ClientIdentity& identity,
                            const BodyReceiver& receiver);
  bool ClosedByServer();
  void Open(const Tls& tls);
  void ConfigureAndTrackSocket(int socket);

  const ClusterConfig& config_;
  CredentialProvider& credentials_;
  std::unique_ptr<httplib::ClientImpl> client_;
  Tls tls_;  // What `client_` was created with.

  std::mutex mutex_;
  std::optional<FileDescriptor> socket_;  // A duplicate, so its number cannot be reused meanwhile.
  bool aborted_ = false;
};

}  // namespace scrim::io
