#pragma once

#include <memory>

#include "io/kube/cluster_config.h"
#include "io/loop/asio_loop.h"
#include "kube/api.h"

namespace scrim::io {

struct HttpApiLimits {
  /// Requests a second, and how many may go at once after a pause. Watches and Leases do not count.
  std::int64_t rate = 200;
  std::int64_t burst = 300;

  /// Limits a whole request, including its Retry-After waits, and the opening of a watch.
  Duration request_timeout = 30s;

  /// The server is asked to end a watch after this long. If the watch is still open `watch_grace`
  /// later, the connection is half-open, and we close it.
  Duration watch_timeout = 290s;
  Duration watch_grace = 5s;

  /// How soon a replaced token or certificate file is in use.
  Duration file_period = 10s;
};

/// A real API server, over HTTPS. Handles must be dropped before it is.
class HttpApi final : public kube::Api {
 public:
  /// Fails on unreadable credentials, but contacts nothing. `files` is used from other threads.
  static Result<std::unique_ptr<HttpApi>> Make(AsioLoop& loop, Files& files, ClusterConfig config,
                                               const HttpApiLimits& limits = {});

  ~HttpApi() override;

  Handle Send(kube::Request request, ReplyCallback done) override;
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override;

  struct SharedState;

 private:
  explicit HttpApi(std::unique_ptr<SharedState> shared);

  std::unique_ptr<SharedState> shared_;
};

}  // namespace scrim::io
