#pragma once

#include "base/env.h"
#include "kube/api.h"

namespace scrim::kube {

/// Passes reads on, and logs each write instead of making it. The writer is told of a conflict, so
/// that it waits for the object's next change rather than trying again.
class DryRunApi final : public Api {
 public:
  static constexpr const char* kReason = "DryRun";

  DryRunApi(Env env, Api& api) : env_(env), api_(api) {}

  Handle Send(Request request, ReplyCallback done) override;

  Handle Watch(WatchRequest request, WatchCallbacks callbacks) override {
    return api_.Watch(std::move(request), std::move(callbacks));
  }

 private:
  Env env_;
  Api& api_;
};

}  // namespace scrim::kube
