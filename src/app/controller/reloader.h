#pragma once

#include <functional>

#include "base/env.h"
#include "base/result.h"

namespace scrim::app {

/// Reads certificate files again and again, since a watch would miss the swap of links by which
/// Kubernetes updates a mounted Secret. A failure is logged once, and changes nothing.
class Reloader : Pinned {
 public:
  static constexpr Duration kPeriod = 5s;

  Reloader(Env env, std::function<Result<void>()> reload) : env_(env), reload_(std::move(reload)) {
    Wait();
  }

 private:
  void Wait() {
    timer_ = env_.runtime.After(kPeriod, [this] {
      const Result<void> reloaded = reload_();
      const std::string problem = reloaded ? "" : reloaded.error().message;
      if (std::exchange(problem_, problem) != problem && !reloaded)
        env_.log.Warn("keeping the certificates in use: {}", problem);
      Wait();
    });
  }

  Env env_;
  std::function<Result<void>()> reload_;
  std::string problem_;
  Timer timer_;
};

}  // namespace scrim::app
