#pragma once

#include "base/runtime.h"
#include "fakes/kube/admission.h"

namespace scrim::scenarios {

/// Puts objects through webhooks on their way to an API server that cannot call them.
class AdmittingApi final : public kube::Api {
 public:
  AdmittingApi(Runtime& runtime, kube::Api& api, fakes::Admission& admission)
      : runtime_(runtime), api_(api), admission_(admission) {}

  Handle Send(kube::Request request, ReplyCallback done) override;
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override {
    return api_.Watch(std::move(request), std::move(callbacks));
  }

 private:
  Handle Change(kube::Request request, ReplyCallback done);

  Runtime& runtime_;
  kube::Api& api_;
  fakes::Admission& admission_;
};

}  // namespace scrim::scenarios
