#pragma once

#include "io/kube/http_api.h"
#include "io/kube/workers.h"

namespace scrim::io {

/// What the requests and watches of one HttpApi share.
struct HttpApi::Client : base::Pinned {
  static constexpr std::size_t kRequestConnections = 16;
  static constexpr std::size_t kLeaseConnections = 4;
  static constexpr std::size_t kWatchConnections = 1024;

  Client(AsioLoop& its_loop, Files& files, ClusterConfig its_config,
         const HttpApiLimits& its_limits)
      : loop(its_loop),
        config(std::move(its_config)),
        limits(its_limits),
        credentials(config, files, limits.file_period),
        requests(loop, config, credentials, kRequestConnections),
        leases(loop, config, credentials, kLeaseConnections),
        watches(loop, config, credentials, kWatchConnections) {}

  ~Client() { credentials.Abandon(); }

  /// Who is to blame when a request or watch has had no answer in time.
  kube::Status Silence() const {
    const std::string silent = credentials.plugin_running()
                                   ? "the exec plugin of " + config.origin
                                   : "the API server at " + config.address.ToString();
    return {.message = silent + " did not answer in time"};
  }

  AsioLoop& loop;
  const ClusterConfig config;
  const HttpApiLimits limits;
  Time next_turn;  // Of the rate limit.
  Credentials credentials;
  Workers requests;
  Workers leases;  // A renewal must not wait behind slow writes, or the leader would step down.
  Workers watches;
};

}  // namespace scrim::io
