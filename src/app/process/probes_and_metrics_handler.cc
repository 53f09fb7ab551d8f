#include "app/process/probes_and_metrics_handler.h"

namespace scrim::app {

ProbesAndMetricsHandler::ProbesAndMetricsHandler(Metrics& metrics, std::function<bool()> ready)
    : metrics_(metrics), ready_(std::move(ready)), export_(metrics.BeforeExport([this, &metrics] {
        metrics.Set({"agones_healthcheck_status", "0 while the check passes, and else 1."},
                    ready_() ? 0 : 1, {{"check", "readyz"}});
      })) {}

Future<http::Response> ProbesAndMetricsHandler::Serve(const http::Request& request) {
  return Answer(request);
}

http::Response ProbesAndMetricsHandler::Answer(const http::Request& request) const {
  if (request.method != "GET" && request.method != "HEAD")
    return {405, "only GET and HEAD are served\n"};
  if (request.path == "/healthz" || request.path == "/live") return {200, "ok\n"};
  if (request.path == "/readyz" || request.path == "/ready") {
    if (ready_()) return {200, "ok\n"};
    return {503, "the caches have not synced, or the process is stopping\n"};
  }
  if (request.path == "/metrics")
    return {200, metrics_.Text(), "text/plain; version=0.0.4; charset=utf-8"};
  return {404, "there are /healthz, /readyz and /metrics\n"};
}

}  // namespace scrim::app
