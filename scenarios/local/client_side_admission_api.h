#pragma once

#include "base/runtime.h"
#include "fakes/kube/admission.h"

namespace scrim::scenarios {

/// Calls the admission webhooks before it sends a write to an API server that cannot call them.
class ClientSideAdmissionApi final : public kube::Api {
 public:
  ClientSideAdmissionApi(Runtime& runtime, kube::Api& api, fakes::Admission& admission)
      : runtime_(runtime), api_(api), admission_(admission) {}

  Handle Send(kube::Request request, ReplyCallback done) override;
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override {
    return api_.Watch(std::move(request), std::move(callbacks));
  }

 private:
  Future<kube::Reply> Create(kube::Request request);
  Future<kube::Reply> Update(const kube::Request& request);
  Future<kube::Reply> AdmitUpdate(const kube::Request& request, const Json& old,
                                  const Json& changed);

  Runtime& runtime_;
  kube::Api& api_;
  fakes::Admission& admission_;
};

}  // namespace scrim::scenarios
