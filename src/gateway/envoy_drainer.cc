#include "gateway/envoy_drainer.h"

namespace scrim::gateway {
namespace {

constexpr Duration kPollPeriod = 1s;

}  // namespace

EnvoyDrainer::EnvoyDrainer(Env env, AdminClient admin)
    : env_(env),
      admin_(std::move(admin)),
      next_poll_(env.runtime.After(0s, [this] { UndoEarlierDrain(); })) {}

// If Envoy is not running there is nothing to undo, because it starts with a passing health check.
void EnvoyDrainer::UndoEarlierDrain() {
  const auto response = admin_({"POST", "/healthcheck/ok"});
  if (response && response->status != 200)
    next_poll_ = env_.runtime.After(kPollPeriod, [this] { UndoEarlierDrain(); });
}

void EnvoyDrainer::Start(Task done) {
  if (done_) return;
  env_.log.Info("draining Envoy, until it has had no request for {}", FormatDuration(kQuietTime));
  done_ = std::move(done);
  last_busy_ = env_.runtime.Now();
  next_poll_ = env_.runtime.After(0s, [this] { Poll(); });
}

void EnvoyDrainer::Poll() {
  admin_({"POST", "/healthcheck/fail"});  // Each time, since Envoy may have restarted.
  // The listeners' prefixes are internal_http and external_http.
  const auto stats = admin_({"GET", "/stats?filter=ternal_http.downstream_rq_"});
  if (!stats) return done_();
  std::string totals;
  bool active = false;
  for (const std::string& line : Split(stats->body, '\n')) {
    if (line.find("_rq_total: ") != std::string::npos) totals += line;
    if (line.find("_rq_active: ") != std::string::npos) active |= !line.ends_with(": 0");
  }
  if (stats->status != 200 || active || totals != request_totals_) last_busy_ = env_.runtime.Now();
  request_totals_ = std::move(totals);
  if (env_.runtime.Now() >= last_busy_ + kQuietTime) return done_();
  next_poll_ = env_.runtime.After(kPollPeriod, [this] { Poll(); });
}

}  // namespace scrim::gateway
