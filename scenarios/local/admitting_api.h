#pragma once

#include "base/runtime.h"
#include "fakes/kube/admission.h"

namespace scrim::scenarios {

/// Puts new objects through webhooks on their way to an API server that cannot call them.
class AdmittingApi final : public kube::Api {
 public:
  AdmittingApi(Runtime& runtime, kube::Api& api, fakes::Admission& admission)
      : runtime_(runtime), api_(api), admission_(admission) {}

  Handle Send(kube::Request request, ReplyCallback done) override {
    if (request.verb != kube::Verb::kCreate || !request.subresource.empty())
      return api_.Send(std::move(request), std::move(done));
    const kube::Reply admitted =
        admission_.Mutate(request.resource, request.body).and_then([&](const Json& object) {
          return admission_.Validate(request.resource, object).map([&object] { return object; });
        });
    if (!admitted)
      return runtime_.After(0s, [admitted, done = std::move(done)] { done(admitted); });
    request.body = *admitted;
    return api_.Send(std::move(request), std::move(done));
  }

  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override {
    return api_.Watch(std::move(request), std::move(callbacks));
  }

 private:
  Runtime& runtime_;
  kube::Api& api_;
  fakes::Admission& admission_;
};

}  // namespace scrim::scenarios
