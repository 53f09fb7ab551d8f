#pragma once

#include <functional>

#include "base/http.h"
#include "base/metrics.h"

namespace scrim::app {

/// `/healthz`, `/readyz` and `/metrics`. It runs on the event loop, so an answer to `/healthz`
/// shows that the loop is not blocked.
class ProbesAndMetricsHandler final : public http::Handler {
 public:
  ProbesAndMetricsHandler(const Metrics& metrics, std::function<bool()> ready)
      : metrics_(metrics), ready_(std::move(ready)) {}

  Future<http::Response> Serve(const http::Request& request) override;

 private:
  http::Response Answer(const http::Request& request) const;

  const Metrics& metrics_;
  std::function<bool()> ready_;
};

}  // namespace scrim::app
