#pragma once

#include "fakes/kube/aggregator.h"
#include "fakes/kube/fake_api.h"

namespace scrim::scenarios {

/// A real API, but for its ConfigMaps: there is only the one that vouches for the fake Aggregator.
class OwnTrustApi final : public kube::Api {
 public:
  OwnTrustApi(Runtime& runtime, kube::Api& api)
      : api_(api), server_(runtime), fake_(runtime, server_, "controller/0") {
    server_.Restore(fakes::Aggregator::TrustConfigMap(), "cluster");
  }

  Handle Send(kube::Request request, ReplyCallback done) override {
    kube::Api& api = For(request.resource);
    return api.Send(std::move(request), std::move(done));
  }

  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override {
    kube::Api& api = For(request.resource);
    return api.Watch(std::move(request), std::move(callbacks));
  }

 private:
  kube::Api& For(const kube::Resource& resource) {
    return resource.Is(kube::kConfigMaps) ? fake_ : api_;
  }

  kube::Api& api_;
  fakes::ApiServer server_;
  fakes::FakeApi fake_;
};

}  // namespace scrim::scenarios
