#pragma once

#include <functional>
#include <optional>

#include "base/env.h"
#include "base/http.h"

namespace scrim::gateway {

/// Lets the Envoy in the controller's own Pod finish its requests before the Pod ends. It fails
/// Envoy's health check, so Envoy asks each client to close its connection but keeps serving. A
/// restarted controller can undo this, which it could not do after draining Envoy's listeners.
class EnvoyDrainer : NonCopyable {
 public:
  /// Sends one request to Envoy's admin interface. Returns nothing if Envoy is not running.
  using AdminClient = std::function<std::optional<http::Response>(const http::Request&)>;

  /// Requests keep arriving until every proxy and load balancer knows that the Pod is terminating.
  static constexpr Duration kQuietTime = 5s;

  /// Undoes any drain that an earlier process started.
  EnvoyDrainer(Env env, AdminClient admin);

  /// `done` runs later, once: when Envoy has had no request for kQuietTime, or is not running. Only
  /// the Pod's grace period limits the wait.
  void Start(Task done);

 private:
  void UndoEarlierDrain();
  void Poll();

  Env env_;
  AdminClient admin_;
  Task done_;
  std::string request_totals_;  // Envoy's counts of requests, as last read.
  Time last_busy_;
  Timer next_poll_;
};

}  // namespace scrim::gateway
