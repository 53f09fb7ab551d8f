#pragma once

#include <functional>

#include "base/env.h"
#include "base/result.h"

namespace scrim::app {

/// Calls `reload` every kPeriod. It polls, since a file watch would miss the swap of symbolic links
/// by which Kubernetes updates a mounted Secret. A failure is logged once, and changes nothing.
class CertificateReloader : NonCopyable {
 public:
  static constexpr Duration kPeriod = 5s;

  CertificateReloader(Env env, std::function<Result<void>()> reload)
      : env_(env), reload_(std::move(reload)) {
    ReloadLater();
  }

 private:
  void ReloadLater() {
    timer_ = env_.runtime.After(kPeriod, [this] {
      const Result<void> reloaded = reload_();
      const std::string problem = reloaded ? "" : reloaded.error().message;
      if (!reloaded && problem != last_problem_)
        env_.log.Warn("keeping the certificates in use: {}", problem);
      last_problem_ = problem;
      ReloadLater();
    });
  }

  Env env_;
  std::function<Result<void>()> reload_;
  std::string last_problem_;
  Timer timer_;
};

}  // namespace scrim::app
