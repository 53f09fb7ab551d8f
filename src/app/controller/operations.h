#pragma once

#include <functional>

#include "base/http.h"
#include "base/metrics.h"

namespace scrim::app {

/// `/healthz`, `/readyz` and `/metrics`. It runs on the event loop, so an answer to `/healthz`
/// shows that the loop turns.
class Operations final : public http::Handler {
 public:
  Operations(const Metrics& metrics, std::function<bool()> ready)
      : metrics_(metrics), ready_(std::move(ready)) {}

  Handle Serve(const http::Request& request, Respond respond) override;

 private:
  http::Response Answer(const http::Request& request) const;

  const Metrics& metrics_;
  std::function<bool()> ready_;
};

}  // namespace scrim::app
