#include "sdk/health_check.h"

namespace scrim::sdk {

void HealthCheck::Ping() {
  last_ping_ = env_.runtime.Now();
  failures_ = 0;
}

Handle HealthCheck::Pause() { return Handle(pauses_); }

Handle HealthCheck::Serve(const http::Request& request, Respond respond) {
  respond(Answer(request.path));
  return {};
}

http::Response HealthCheck::Answer(const std::string& path) {
  if (path == "/healthz") return {200, "ok"};
  if (path != "/gshealthz") return {404, "there are /healthz and /gshealthz\n"};
  if (!next_check_ && !record_.stored().spec.health.disabled) Check();
  return failed() ? http::Response{500} : http::Response{200, "ok"};
}

void HealthCheck::Check() {
  const Duration period = 1s * record_.stored().spec.health.WithDefaults().period_seconds;
  next_check_ = env_.runtime.After(period, [this] { Check(); });
  if (pauses_.use_count() > 1 && !failed()) Ping();
  const Duration silence = env_.runtime.Now() - last_ping_;
  if (silence <= period || failed()) return;
  ++failures_;
  if (!failed()) return;
  env_.log.Warn("the game has not pinged for {}, and is Unhealthy", FormatDuration(silence));
  record_.Request(model::State::kUnhealthy, 0s);
}

bool HealthCheck::failed() const {
  const model::Health health = record_.stored().spec.health.WithDefaults();
  return !health.disabled && failures_ >= health.failure_threshold;
}

}  // namespace scrim::sdk
