#pragma once

#include <functional>

#include "base/http.h"
#include "base/metrics.h"

namespace scrim::app {

/// `/healthz`, `/readyz` and `/metrics`. It runs on the event loop, so an answer to `/healthz`
/// shows that the loop is not blocked. `/live` and `/ready` are Agones's names for the probes.
class ProbesAndMetricsHandler final : public http::Handler {
 public:
  ProbesAndMetricsHandler(Metrics& metrics, std::function<bool()> ready);

  Future<http::Response> Serve(const http::Request& request) override;

 private:
  http::Response Answer(const http::Request& request) const;

  const Metrics& metrics_;
  std::function<bool()> ready_;
  Handle export_;
};

}  // namespace scrim::app
