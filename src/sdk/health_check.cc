#include "sdk/health_check.h"

namespace scrim::sdk {

void HealthCheck::Ping() {
  last_ping_ = env_.runtime.Now();
  failures_ = 0;
}

Handle HealthCheck::Pause() { return Handle(pause_refs_); }

Future<http::Response> HealthCheck::Serve(const http::Request& request) {
  return ProbeResponse(request.path);
}

http::Response HealthCheck::ProbeResponse(std::string_view path) {
  if (path == "/healthz") return {200, "ok"};
  if (path != "/gshealthz") return {404, "there are /healthz and /gshealthz\n"};
  if (!next_check_ && !store_.stored().spec.health.disabled) CheckPings();
  return failed() ? http::Response{500} : http::Response{200, "ok"};
}

void HealthCheck::CheckPings() {
  const Duration period = 1s * store_.stored().spec.health.WithDefaults().period_seconds;
  if (period != period_) next_check_ = env_.runtime.Every(period, [this] { CheckPings(); });
  period_ = period;
  if (pause_refs_.use_count() > 1 && !failed()) Ping();
  const Duration since_last_ping = env_.runtime.Now() - last_ping_;
  if (since_last_ping <= period || failed()) return;
  ++failures_;
  if (!failed()) return;
  env_.log.Warn("the game has not pinged for {}, and is Unhealthy",
                FormatDuration(since_last_ping));
  store_.RequestState(model::GameServerState::kUnhealthy, 0s);
}

bool HealthCheck::failed() const {
  if (failures_ == 0) return false;
  const model::Health health = store_.stored().spec.health.WithDefaults();
  return !health.disabled && failures_ >= health.failure_threshold;
}

}  // namespace scrim::sdk
