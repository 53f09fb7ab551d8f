#pragma once

#include "io/kube/http_api.h"
#include "io/kube/worker_pool.h"

namespace scrim::io {

/// What the requests and watches of one HttpApi share.
struct HttpApi::SharedState : base::NonCopyable {
  static constexpr std::size_t kRequestConnections = 16;
  static constexpr std::size_t kLeaseConnections = 4;
  static constexpr std::size_t kWatchConnections = 1024;

  SharedState(AsioLoop& event_loop, Files& files, ClusterConfig cluster_config,
              const HttpApiLimits& api_limits)
      : loop(event_loop),
        config(std::move(cluster_config)),
        limits(api_limits),
        credentials(config, files, limits.file_period),
        requests(loop, config, credentials, kRequestConnections),
        leases(loop, config, credentials, kLeaseConnections),
        watches(loop, config, credentials, kWatchConnections) {}

  ~SharedState() { credentials.CancelPlugin(); }

  /// The error for a request or watch that timed out. It names the exec plugin or the API server.
  kube::Status TimeoutStatus() const {
    const std::string unresponsive = credentials.plugin_running()
                                         ? "the exec plugin of " + config.origin
                                         : "the API server at " + config.address.ToString();
    return {.message = unresponsive + " did not answer in time"};
  }

  AsioLoop& loop;
  const ClusterConfig config;
  const HttpApiLimits limits;
  Time next_send_time;  // When the rate limit next allows a request.
  CredentialProvider credentials;
  WorkerPool requests;
  WorkerPool leases;  // Separate, since a renewal behind slow writes would cost the leadership.
  WorkerPool watches;
};

}  // namespace scrim::io
