#pragma once

#include "base/env.h"
#include "base/http.h"
#include "sdk/game_server_store.h"

namespace scrim::sdk {

/// Counts the periods in which the game has not pinged, and serves the kubelet's probes: `/healthz`
/// for the sidecar and `/gshealthz` for the game. Counting starts with the game's first probe, so
/// the kubelet decides how long a start may take.
class HealthCheck final : public http::Handler {
 public:
  HealthCheck(Env env, GameServerStore& store)
      : env_(env), store_(store), last_ping_(env.runtime.Now()) {}

  void Ping();

  /// While the Handle lives, missed pings do not count: a game that is blocked in a call may be
  /// unable to ping.
  Handle Pause();

  Future<http::Response> Serve(const http::Request& request) override;

 private:
  http::Response ProbeResponse(std::string_view path);
  void CheckPings();
  bool failed() const;

  Env env_;
  GameServerStore& store_;
  Time last_ping_;
  int failures_ = 0;
  std::shared_ptr<int> pause_refs_ = std::make_shared<int>();  // Each pause holds a reference.
  Duration period_{};                                          // Of `next_check_`.
  Timer next_check_;
};

}  // namespace scrim::sdk
