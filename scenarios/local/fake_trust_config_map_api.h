#pragma once

#include "fakes/kube/aggregator.h"
#include "fakes/kube/fake_api.h"

namespace scrim::scenarios {

/// Forwards to a real API, except for ConfigMaps. Those come from a fake API, which holds only the
/// ConfigMap that makes the controller trust the fake Aggregator.
class FakeTrustConfigMapApi final : public kube::Api {
 public:
  FakeTrustConfigMapApi(Runtime& runtime, kube::Api& api)
      : api_(api), server_(runtime), fake_(runtime, server_, "controller/0") {
    server_.Restore(fakes::Aggregator::TrustConfigMap(), "cluster");
  }

  Handle Send(kube::Request request, ReplyCallback done) override {
    kube::Api& api = ApiFor(request.resource);
    return api.Send(std::move(request), std::move(done));
  }

  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override {
    kube::Api& api = ApiFor(request.resource);
    return api.Watch(std::move(request), std::move(callbacks));
  }

 private:
  kube::Api& ApiFor(const kube::Resource& resource) {
    return resource.Is(kube::kConfigMaps) ? fake_ : api_;
  }

  kube::Api& api_;
  fakes::ApiServer server_;
  fakes::FakeApi fake_;
};

}  // namespace scrim::scenarios
