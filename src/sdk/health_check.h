#pragma once

#include "base/env.h"
#include "base/http.h"
#include "sdk/record.h"

namespace scrim::sdk {

/// Counts the periods in which the game has not pinged, and serves the kubelet's probes: `/healthz`
/// for the sidecar and `/gshealthz` for the game. Counting starts with the game's first probe, so
/// the kubelet decides how long a start may take.
class HealthCheck final : public http::Handler {
 public:
  HealthCheck(Env env, Record& record)
      : env_(env), record_(record), last_ping_(env.runtime.Now()) {}

  void Ping();

  /// While the Handle lives, silence does not count: a game that waits for an answer may be unable
  /// to ping.
  Handle Pause();

  Handle Serve(const http::Request& request, Respond respond) override;

 private:
  http::Response Answer(const std::string& path);
  void Check();
  bool failed() const;

  Env env_;
  Record& record_;
  Time last_ping_;
  int failures_ = 0;
  std::shared_ptr<int> pauses_ = std::make_shared<int>();  // Each pause shares it.
  Timer next_check_;
};

}  // namespace scrim::sdk
